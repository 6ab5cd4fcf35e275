import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { ok, Tab } from '../../editor/terminal/shells';
import { useEditor } from '../../editor/terminal/start';

describe('terminals, when the packaged node-pty does not load', () => {
  const context = useEditor();
  /** Makes `require` fail for every copy of node-pty, or work again. */
  const breakLoading = (isBroken) =>
    context.window.run((_vscode, isBroken, { require, state }) => {
      const Module = require('node:module');
      const load = (state.load ??= Module._load);
      Module._load = function (id, ...rest) {
        if (isBroken && id.endsWith('node-pty')) throw new Error('wrong architecture');
        return load.call(this, id, ...rest);
      };
    }, isBroken);

  it('says why, and the other engine still works', async () => {
    await breakLoading(true);
    const error = await context.agent.error('terminal_create', { name_prefix: 'x', engine: 'pty' });
    assert.match(error, /node-pty did not load.*wrong architecture.*engine "shell"/);
    assert.equal(await context.agent.text('terminal_run', { command: 'echo hi' }), ok('hi\n'));
    await breakLoading(false);
  });

  it("falls back on the editor's copy", async () => {
    const installed = await context.window.run(
      (vscode) => vscode.extensions.getExtension('vscode-mcp.terminal').extensionPath,
    );
    fs.rmSync(path.join(installed, 'node-pty/prebuilds'), { recursive: true });
    const tab = await Tab.open(context.agent, { shell: 'dash' });
    assert.equal(await tab.run('echo hi'), ok('hi\n'));
  });
});
