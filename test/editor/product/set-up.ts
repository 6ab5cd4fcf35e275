import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Agent } from '../../rig/agent';
import { prerequisite } from '../../rig/support';

export default function (rig) {
  const geminiConnected = prerequisite(async () => {
    const connecting = rig.window.command('vscode-mcp.connectAgent');
    const choice = rig.window.page.locator('.quick-input-list .monaco-list-row', {
      hasText: 'Gemini CLI',
    });
    await choice.waitFor();
    await rig.window.screenshot('connect');
    await choice.click();
    await connecting;
    await rig.window.notification('Gemini CLI is connected').waitFor();
    await rig.window.command('notifications.clearAll');

    const settings = JSON.parse(
      fs.readFileSync(path.join(rig.editor.home, '.gemini/settings.json'), 'utf8'),
    );
    const { command, args } = settings.mcpServers['vscode-mcp'];
    const agent = await Agent.over(
      new StdioClientTransport({
        command,
        args,
        cwd: rig.window.folder,
        env: { PATH: '/nowhere' },
      }),
    );
    rig.editor.doors.defer(() => agent.close());
    assert.equal(await agent.text('execute', { command: 'echo hi' }), 'hi\n[exit code: 0]');
  });
  it('connects an agent from the editor, with no npm package and no Node on PATH', geminiConnected);

  it('gets a clean bill from the doctor, the pty engine included', async () => {
    await geminiConnected();
    const { code, stdout } = await rig.editor.doors.cli(['doctor'], {
      env: { HOME: rig.editor.home, PATH: '/nowhere' },
    });
    assert.equal(code, 0, stdout);
    for (const line of [
      /^ok +The pty engine/m,
      /^ok +The hub answers/m,
      /^ok +Gemini CLI is set up/m,
      /^note +Codex is not set up/m,
    ]) {
      assert.match(stdout, line);
    }
  });

  it('has a walkthrough', async () => {
    // The editor reads walkthroughs when its welcome page first opens.
    await rig.window.command('workbench.action.openWalkthrough');
    await rig.window.page.locator('.gettingStartedContainer').waitFor();
    await rig.window.command('workbench.action.closeAllEditors');
    await rig.window.command('workbench.action.openWalkthrough', 'vscode-mcp.host#start');
    await rig.window.page.getByText('Stay in charge').filter({ visible: true }).first().waitFor();
    await rig.window.screenshot('walkthrough');
    await rig.window.command('workbench.action.closeAllEditors');
  });
}
