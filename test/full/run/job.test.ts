import assert from 'node:assert/strict';
import { valuesOf } from '../../editor/debug/tracing';
import { runProject, SUM } from '../../editor/run/project';
import { Editor } from '../../rig/editor';
import { root, until } from '../../rig/support';

describe('a whole job, by the command line alone', function () {
  this.timeout(240_000);
  let editor;
  after(() => editor?.stop());

  it("goes from the person's failed command to a mended, passing test", async () => {
    editor = await Editor.start({
      extensions: ['debug', 'terminal', 'execute'],
      fixtures: ['mocha'],
      settings: { 'vscode-mcp.shareTerminals': 'always' },
    });
    const window = await editor.open(runProject());
    const call = async (tool, input = {}) => {
      const args = ['call', tool, JSON.stringify(input)];
      const { code, stdout, stderr } = await editor.doors.cli(args, { cwd: window.folder });
      assert.equal(code, 0, stderr);
      return stdout;
    };

    await window.run((vscode) => vscode.window.createTerminal('mine').show());
    await until('its shell integration', () =>
      window.run((vscode) => !!vscode.window.activeTerminal?.shellIntegration),
    );
    await window.page.keyboard.type(`node '${root}/node_modules/mocha/bin/mocha.js'\n`);
    const history = await until('the failed command', async () => {
      const text = await call('terminal_history');
      return /\[exit code: 1\]/.test(text) && text;
    });

    const [, file] = /(test\/\w+\.spec\.js):\d+/.exec(history);
    const [, test] = /^FAILED \S+ (.*)$/m.exec(await call('run_tests', { file }));
    assert.deepEqual(valuesOf(await call('debug_trace', { test, at: ['sum.js:4'] }), 'i'), [
      '1',
      '2',
    ]);
    await call('execute', { command: 'cat > sum.js', stdin: SUM.replace('i = 1', 'i = 0') });
    assert.match(await call('run_tests', { name: test }), /^1 passed, 0 failed/);
  });
});
