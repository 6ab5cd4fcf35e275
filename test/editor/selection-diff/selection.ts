import assert from 'node:assert/strict';
import fs from 'node:fs';
import { slow } from '../../rig/slow';
import { until } from '../../rig/support';
import { hears } from './desk';

export function selectionTests(desk) {
  const selection = async () => (await desk.agent.call('getSelection')).structuredContent.selection;
  const TWO = { file: 'lines.txt', startLine: 2, endLine: 2, text: 'two' };

  it('is null at first, and the three tools list in under 2 KB', async () => {
    assert.equal(await selection(), null);
    await hears(desk.agent, null);
    const { tools } = await desk.agent.client.listTools();
    const ours = tools.filter(({ name }) => /Selection|Diff/.test(name));
    assert.equal(ours.length, 3);
    assert.ok(JSON.stringify(ours).length < 2048, `${JSON.stringify(ours).length} bytes`);
  });

  it('is what the keys have just selected, in either direction', async () => {
    await desk.select('lines.txt', [1, 0, 1, 0]);
    await desk.press('Shift+ArrowDown', 'Shift+ArrowDown');
    const { structuredContent, text } = await desk.agent.call('getSelection');
    const expected = { file: 'lines.txt', startLine: 2, endLine: 3, text: 'two\nthree\n' };
    assert.deepEqual(structuredContent, { selection: expected });
    assert.equal(text, 'Selected in lines.txt, lines 2-3:\ntwo\nthree\n');
    await desk.press('ArrowRight', 'Shift+ArrowUp', 'Shift+ArrowUp');
    assert.deepEqual(await selection(), expected);
    await desk.press('ArrowLeft');
    assert.equal(await selection(), null);
  });

  it('is pushed in few messages, ending with the last value, and to a late client', async () => {
    await desk.select('huge.txt');
    const before = desk.agent.notifications.length;
    await desk.window.run(async (vscode) => {
      const step = () => vscode.commands.executeCommand('cursorRightSelect');
      await Promise.all(Array.from({ length: 20 }, step));
    });
    await hears(desk.agent, 'a line of a huge fil');
    assert.ok(desk.agent.notifications.length - before < 20);
    const late = await desk.window.connect();
    await hears(late, 'a line of a huge fil');
    assert.equal(late.received('ide/contextUpdate').length, 1);
  });

  it('is pushed through the hub and the bridge, at connection and on change', async () => {
    await desk.select('lines.txt', [1, 0, 1, 3]);
    await hears(desk.agent, 'two');
    const agents = await desk.connectThroughMesh();
    for (const agent of agents) assert.deepEqual(await hears(agent, 'two'), { selection: TWO });
    await desk.press('Shift+ArrowLeft');
    for (const agent of agents) {
      await hears(agent, 'tw');
      assert.equal(agent.received('ide/contextUpdate').length, 2);
      await agent.close();
    }
  });

  slow(() => {
    it('survives terminals, an output panel and a diff, and ends with its tab', async () => {
      await desk.select('lines.txt', [1, 0, 1, 3]);
      await desk.terminal();
      assert.deepEqual(await selection(), TWO);

      await desk.window.run((vscode) => {
        const channel = vscode.window.createOutputChannel('Noise');
        channel.appendLine('some output');
        channel.show();
      });
      await desk.page.locator('.view-line', { hasText: 'output' }).click();
      await desk.press('Control+a');
      assert.deepEqual(await selection(), TWO);

      await desk.propose();
      await desk.clickProposal();
      assert.deepEqual(await selection(), TWO);
      await desk.agent.call('closeDiff');

      await desk.terminal({ location: 2 });
      await desk.page.locator('.editor-instance .xterm').waitFor();
      assert.deepEqual(await selection(), TWO);

      await desk.tab('lines.txt').click({ button: 'middle' });
      await hears(desk.agent, null);
    });
  });

  it('is marked when it is in a proposal, and held back there for a private file', async () => {
    await desk.select('lines.txt', [1, 0, 1, 3]);
    await desk.propose({ newContent: 'proposed' });
    await desk.clickProposal();
    await desk.press('Control+a');
    const { structuredContent, text } = await desk.agent.call('getSelection');
    const proposal = { side: 'proposed', from: 'test-agent' };
    assert.deepEqual(structuredContent.selection, {
      file: 'src/greet.ts',
      proposal,
      startLine: 1,
      endLine: 1,
      text: 'proposed',
    });
    assert.match(
      text,
      /^Selected in the proposal for src\/greet.ts from test-agent \(not the file/,
    );
    await hears(desk.agent, 'proposed');
    await desk.agent.call('closeDiff');
    assert.deepEqual(await selection(), TWO);

    await desk.window.command('workbench.action.closeAllEditors');
    for (const [filePath, expected] of [
      ['lines.txt', 'original'],
      ['.env', undefined],
    ]) {
      await desk.propose({ filePath });
      await desk.page
        .locator('.side-by-side .editor.original')
        .click({ position: { x: 200, y: 200 } });
      await desk.press('Control+a');
      assert.equal((await selection())?.proposal.side, expected);
      await desk.agent.call('closeDiff');
    }
    assert.doesNotMatch(JSON.stringify(desk.agent.notifications), /hunter2/);
  });

  it("names a notebook's path and the cell", async () => {
    await desk.window.run(
      (vscode, file) => void vscode.commands.executeCommand('vscode.open', vscode.Uri.file(file)),
      desk.path('sums.ipynb'),
    );
    await desk.page.locator('.notebookOverlay .view-line', { hasText: /b.=.2/ }).click();
    await desk.press('End', 'Shift+Home');
    const { structuredContent, text } = await desk.agent.call('getSelection');
    const expected = { file: 'sums.ipynb', cell: 2, startLine: 1, endLine: 1, text: 'b = 2' };
    assert.deepEqual(structuredContent.selection, expected);
    assert.equal(text, 'Selected in sums.ipynb, cell 2, lines 1-1:\nb = 2');
    assert.match(
      await desk.agent.text('get_editor_state'),
      /^Active file: sums\.ipynb, cell 2, cursor at 1:1, selected lines 1-1, visible cells 1-2\nOpen tabs:\nsums\.ipynb\n/,
    );
  });

  it('covers several cursors, a huge selection and an untitled file', async () => {
    await desk.select('lines.txt', [2, 0, 2, 5], [0, 0, 0, 3]);
    const { text, ranges } = await selection();
    assert.deepEqual([text, ranges.length], ['one\nthree', 2]);

    await desk.select('huge.txt');
    await desk.press('Control+a');
    const huge = await selection();
    assert.deepEqual([huge.endLine, huge.truncated], [20_000, true]);
    assert.match(huge.text, /\[output truncated: 400000 characters/);

    await desk.window.command('workbench.action.files.newUntitledFile');
    await desk.page.keyboard.insertText('draft');
    await desk.press('Control+a');
    assert.deepEqual(await selection(), {
      file: 'untitled:Untitled-1',
      startLine: 1,
      endLine: 1,
      text: 'draft',
    });
    await desk.press('Delete');
    await until('the draft to go', async () => (await selection()) === null);
  });

  it('holds back excluded files, also behind a link, and follows the setting', async () => {
    fs.symlinkSync('.env', desk.path('link.txt'));
    for (const name of ['.env', 'link.txt']) {
      await desk.select('lines.txt', [1, 0, 1, 3]);
      await hears(desk.agent, 'two');
      await desk.select(name, [0, 0, 1, 0]);
      const { structuredContent, text } = await desk.agent.call('getSelection');
      assert.deepEqual(structuredContent, { selection: null });
      assert.match(text, /selection\.exclude/);
      await hears(desk.agent, null);
    }
    fs.rmSync(desk.path('link.txt'));
    assert.doesNotMatch(JSON.stringify(desk.agent.notifications), /hunter2/);

    await desk.select('lines.txt', [1, 0, 1, 3]);
    await hears(desk.agent, 'two');
    await desk.window.configure({ 'vscode-mcp.selection.exclude': ['*.txt'] });
    await hears(desk.agent, null);
    await desk.window.configure({ 'vscode-mcp.selection.exclude': null });
    await hears(desk.agent, 'two');
  });
}
