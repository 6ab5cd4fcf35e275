import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';

export function commandTests(project) {
  const run = (command, ...args) => project.text('run_command', { command, args });

  it("turns JSON into the editor's types, and results back", async () => {
    // The editor's own commands do not wait for a language server to start.
    await project.text('get_definition', { file: 'src/main.ts', line: 2, column: 32 });
    const uri = pathToFileURL(project.path('src/main.ts')).href;
    for (const args of [
      [uri, { line: 2, column: 32 }],
      [{ $uri: 'src/main.ts' }, { line: 1, character: 31 }],
    ]) {
      const [{ targetUri, targetSelectionRange }] = JSON.parse(
        await run('vscode.executeDefinitionProvider', ...args),
      );
      assert.equal(targetUri, uri.replace('main', 'shapes'));
      assert.deepEqual(targetSelectionRange.start, { line: 12, column: 17 });
    }
    const range = { start: { line: 2, column: 1 }, end: { line: 2, column: 7 } };
    await run('vscode.open', uri, { selection: range });
    assert.equal((await project.view()).selection.end.character, 6);
    const symbols = JSON.parse(
      await run('vscode.executeDocumentSymbolProvider', { $uri: 'src/shapes.ts' }),
    );
    assert.equal(symbols[0].children[0].name, 'area');
  });

  it('survives a result with a cycle, or a huge one', async () => {
    await project.window.run((vscode) => {
      const loop = { name: 'loop', self: undefined };
      loop.self = loop;
      vscode.commands.registerCommand('test.loop', () => loop);
      vscode.commands.registerCommand('test.huge', () => new Array(1e6).fill('item'));
    });
    assert.equal(await run('test.loop'), '{"name":"loop","self":"[circular]"}');
    assert.match(await run('test.huge'), /^\["item",.*"\[cut\]"\]\n\[incomplete/);
  });

  it('suggests ids near an unknown one', async () => {
    const error = await project.error('run_command', { command: 'workbench.action.files.savAll' });
    assert.match(error, /^Unknown command .* Did you mean: workbench\.action\.files\.saveAll,/);
  });

  it('stops waiting for a dialog, and does not answer it', async () => {
    await project.window.run((vscode) => {
      vscode.commands.registerCommand('test.ask', () =>
        vscode.window.showWarningMessage('Sure?', 'Yes'),
      );
    });
    assert.match(
      await project.text('run_command', { command: 'test.ask', timeout_ms: 200 }),
      /^\[STILL RUNNING/,
    );
    const wrap = (...commands) => ({ command: 'runCommands', args: [{ commands }] });
    for (const command of ['notification.acceptPrimaryAction', 'vscode-mcp.acceptDiff']) {
      for (const call of [{ command }, wrap(command), wrap(wrap({ command }))]) {
        assert.match(await project.error('run_command', call), /^Refused/);
      }
    }
    await project.window.answer('Sure?', 'Yes');
    assert.match(await run('vscode-mcp.showLogs'), /^Ran /);
  });
}
