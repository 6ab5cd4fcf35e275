import assert from 'node:assert/strict';
import path from 'node:path';
import { root, until } from '../../rig/support';

export default function (rig) {
  let agent;
  const row = (hasText) =>
    rig.window.page.locator('.customview-tree .monaco-list-row', { hasText }).first();
  const isListed = async (name) => (await agent.toolNames()).includes(name);

  before(async () => {
    await rig.window.disconnectAgents();
    await rig.editor.doors.dispose();
    const everything = path.join(
      root,
      'node_modules/@modelcontextprotocol/server-everything/dist/index.js',
    );
    await rig.window.configure({
      'vscode-mcp.approvalMode': 'ask',
      'vscode-mcp.mcpServers': { everything: { command: process.execPath, args: [everything] } },
    });
    for (const command of [
      'workbench.action.closeAllEditors',
      'workbench.action.closePanel',
      'notifications.clearAll',
    ])
      await rig.window.command(command);
    await rig.window.run(
      async (vscode, file) => void (await vscode.window.showTextDocument(vscode.Uri.file(file))),
      path.join(rig.window.folder, 'total.js'),
    );
    await rig.window.command('vscode-mcp.overview.focus');
    agent = await rig.window.connect({ name: 'my-agent' });
  });

  it('shows windows, agents, servers, trust, approvals and calls, in both themes', async () => {
    await until('the server', () => isListed('mcp__everything__echo'));
    const trusted = (await rig.window.connect({ name: 'careful-agent' })).text('execute', {
      command: 'ls',
    });
    await rig.window.answer(': ls', 'Trust This Agent');
    await trusted;
    const pending = agent.error('terminal_run', { command: 'npm test' });

    for (const text of [
      /shop.*this window, hub/,
      /^my-agent$/,
      /everything.*tools/,
      /careful-agent.*revoke/,
      /my-agent: terminal_run.*npm test/,
      /execute.*ok, [\d.]+ m?s, careful-agent/,
    ]) {
      await row(text).waitFor();
    }
    for (const shade of ['Light', 'Dark']) {
      await rig.window.useTheme(shade);
      await rig.window.command('notifications.clearAll');
      await row('my-agent: terminal_run').click();
      await rig.window.notification('npm test').waitFor();
      await rig.window.screenshot(`view-${shade.toLowerCase()}`);
    }
    await rig.window.answer('npm test', 'Deny');
    assert.match(await pending, /denied/);
    await row(/terminal_run.*refused/).waitFor();
  });

  it('switches a tool, or a whole provider, off and on', async () => {
    await row(/^Execute/)
      .locator('.monaco-tl-twistie')
      .click();
    await row(/^execute$/)
      .getByRole('checkbox')
      .click();
    await until('it to go', async () => !(await isListed('execute')));
    await row(/^Execute/)
      .getByRole('checkbox', { checked: false })
      .click();
    await until('it to return', () => isListed('execute'));
    await row(/^execute$/)
      .getByRole('checkbox', { checked: true })
      .waitFor();

    await row(/^Debug/)
      .getByRole('checkbox')
      .click();
    await until(
      'them to go',
      async () => !(await agent.toolNames()).some((name) => name.startsWith('debug_')),
    );
  });
}
