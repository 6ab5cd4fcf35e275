// Writes dist/screenshots/view-*.png to be looked at, and the walkthrough's pictures beside them.
import path from 'node:path';
import { PROJECT } from '../../editor/product/jobs';
import { sideBarOf } from '../../editor/product/side-bar';
import { Editor } from '../../rig/editor';
import { prerequisite, root, scratch } from '../../rig/support';

describe('the view, in both themes', function () {
  this.timeout(400_000);
  let editor, window, row, click;
  const sideBar = (height) => ({ x: 0, y: 35, width: 348, height });

  before(async () => {
    editor = await Editor.start({
      extensions: ['execute', 'ide'],
      settings: { 'vscode-mcp.approvalMode': 'ask' },
    });
    const files = { 'package.json': '{ "scripts": { "test": "node total.test.js" } }' };
    window = await editor.open(scratch({ ...PROJECT, ...files }, 'shop'));
    ({ row, click } = sideBarOf(window));
    await window.command('vscode-mcp.overview.focus');
  });
  after(() => editor?.stop());

  /** @param picture The part for the walkthrough: its name, and a function that gives its box. */
  async function shoot(name, [picture, boxOf] = []) {
    for (const shade of ['Dark', 'Light']) {
      await window.useTheme(shade);
      await window.page.mouse.move(700, 300);
      const clip = await boxOf?.();
      await window.screenshot(`view-${name}-${shade.toLowerCase()}`);
      const file = path.join(root, `dist/screenshots/${picture}-${shade.toLowerCase()}.png`);
      if (clip) await window.page.screenshot({ path: file, clip });
    }
  }

  it('says how to connect an agent while it is empty', async () => {
    await window.page.getByText('No agent has used this workspace yet').waitFor();
    await shoot('empty', ['connect', () => sideBar(300)]);
  });

  const testsAllowed = prerequisite(async () => {
    await window.run(
      async (vscode, file) => void (await vscode.window.showTextDocument(vscode.Uri.file(file))),
      path.join(window.folder, 'total.js'),
    );
    const call = (await window.connect({ name: 'claude-code' })).text('execute', {
      command: 'npm test',
    });
    await row('Always Allow npm test').waitFor();
    await shoot('request', [
      'ask',
      async () => {
        await window.command('notifications.clearAll');
        await window.command('vscode-mcp.showApprovals');
        await window.notification('npm test').hover();
        return window.notification('npm test').boundingBox();
      },
    ]);
    await click('Always Allow npm test');
    await call;
  });
  it('shows a request', testsAllowed);

  it('shows twenty calls by two agents', async () => {
    await testsAllowed();
    const commandRules = { ls: 'allow', cat: 'allow', node: 'allow', 'git push': 'deny' };
    await window.configure({ 'vscode-mcp.commandRules': commandRules });
    const [claude, codex] = await Promise.all(
      ['claude-code', 'codex'].map((name) => window.connect({ name })),
    );
    const run = (agent, command) => agent.call('execute', { command });
    for (const agent of [claude, codex]) {
      await run(agent, 'ls src');
      await run(agent, 'cat package.json');
      await agent.call('find_in_files', { query: 'total' });
      await agent.call('get_diagnostics', { file: 'src/cart.ts' });
      await agent.text('get_references', { file: 'src/price.ts', symbol: 'fmt' });
      await run(agent, 'cat src/price.ts');
      await agent.call('get_diagnostics', { file: agent === codex ? 'missing.ts' : 'total.js' });
    }
    const rename = codex.call('rename_symbol', {
      file: 'src/price.ts',
      symbol: 'fmt',
      new_name: 'formatPrice',
    });
    await window.notification('rename_symbol').waitFor();
    await window.notification('rename_symbol').getByText('Show Diff').click();
    await window.page.locator('.view-line', { hasText: 'formatPrice' }).first().waitFor();
    await window.screenshot('view-edit-request');
    await window.command('workbench.action.closeAllEditors');
    await window.answer('rename_symbol', 'Trust This Agent');
    await rename;
    await run(codex, 'git push origin main');
    await run(codex, 'ls');
    await run(claude, 'npm test');
    await run(claude, 'node --version');
    await click(/npm test.*failed/);
    await window.page.locator('.view-line', { hasText: 'Outcome' }).waitFor();
    await row('node --version').waitFor();
    await shoot('record', ['watch', () => sideBar(720)]);
    await click(/^rename_symbol/);
    await window.page.locator('.view-line', { hasText: 'formatPrice' }).first().waitFor();
    await window.screenshot('view-diff');

    await window.configure({ 'vscode-mcp.approvalMode': 'auto' });
    await window.command('vscode-mcp.setup.focus');
    await row(/this window/).waitFor();
    await window.screenshot('view-setup');
  });
});
