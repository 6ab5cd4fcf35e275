// Also writes dist/screenshots/request-*.png, to be looked at.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DOUBLE_CLICK_MS } from '../../../host-extension/src/delays';
import { PROJECT } from '../../editor/product/jobs';
import { sideBarOf } from '../../editor/product/side-bar';
import { GuardedServer } from '../../fixtures/external-mcp/guarded-server';
import { Editor } from '../../rig/editor';
import { scratch, until } from '../../rig/support';
import { openWalkthrough } from './walkthrough';

describe('what the screen asks of the person', function () {
  this.timeout(180_000);
  let editor, window, agent, row, rows, press;
  const statusItem = (hasText) => window.page.locator('.statusbar-item', { hasText });
  const badge = () => window.page.locator('.activitybar .action-item.checked .badge-content');
  const squeezed = (text) => text.replace(/\s/g, '');
  const viewText = async () => squeezed((await rows('').allTextContents()).join(''));
  const cutAmong = (locator) =>
    locator.evaluateAll((all) =>
      all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.textContent),
    );

  function request(name, input) {
    const cancel = new AbortController();
    const result = agent.call(name, input, { signal: cancel.signal }).catch(() => undefined);
    return { result, withdraw: () => cancel.abort() };
  }

  before(async () => {
    editor = await Editor.start({
      extensions: ['execute', 'terminal', 'ide', 'external-mcp'],
      settings: { 'vscode-mcp.approvalMode': 'ask' },
    });
    window = await editor.open(scratch({ ...PROJECT, '.env': 'A=1\n' }, 'shop'));
    agent = await window.connect({ name: 'claude-code' });
    ({ row, rows, press } = sideBarOf(window));
    await window.command('vscode-mcp.overview.focus');
  });
  after(() => editor?.stop());
  afterEach(async function () {
    if (this.currentTest.state === 'failed') await window.screenshot('request-failure');
  });

  const LONG = 'npm run build -- --filter checkout --mode production';
  for (const [kind, name, input, ...texts] of [
    ['short', 'execute', { command: 'npm test' }, 'npm test (with harmless arguments too)'],
    ['command', 'terminal_run', { command: LONG }, LONG],
    [
      'exact',
      'execute',
      { command: 'git push origin main' },
      'git push origin main (exactly this)',
    ],
    ['lines', 'execute', { command: 'cd src\nrm -r old', env: { CI: '1' } }, 'rm -r old'],
    ['edit', 'move_file', { from: 'total.js', to: 'sum.js' }, 'Move total.js to sum.js'],
    ['private', 'get_document_symbols', { file: '.env' }, 'It reads the private file .env'],
    ['editor-command', 'run_command', { command: 'cursorTop' }, 'run_command for cursorTop'],
  ] as [string, string, object, ...string[]][]) {
    it(`can be read in full, and goes when it is withdrawn: ${kind}`, async () => {
      const { withdraw } = request(name, input);
      const toast = window.notification(`wants to use ${name}`);
      await toast.waitFor();
      await until('the whole text in the view', async () => {
        const shown = await viewText();
        return shown.includes('Deny') && texts.every((text) => shown.includes(squeezed(text)));
      });
      await window.screenshot(`request-${kind}`);
      const parts = window.page.locator(
        '.customview-tree .monaco-list-row[aria-level="3"]:not(:has-text("waiting for you")):not(:has-text("did not run")) .monaco-icon-label-container',
      );
      const cut = [
        ...(await cutAmong(toast.locator('.monaco-button, .monaco-button *'))),
        ...(await cutAmong(parts)),
      ];
      withdraw();
      await toast.waitFor({ state: 'hidden', timeout: 8000 });
      await row(/^Deny$/).waitFor({ state: 'hidden' });
      assert.deepEqual(cut, []);
    });
  }

  it("leaves a request's tab out of the person's list of closed editors", async () => {
    const tab = (hasText) => window.page.locator('.tabs-container .tab', { hasText });
    await window.run(
      (vscode, file) => void vscode.window.showTextDocument(vscode.Uri.file(file)),
      path.join(window.folder, 'total.js'),
    );
    await tab('total.js').waitFor();
    await window.command('workbench.action.closeAllEditors');
    const { withdraw } = request('execute', { command: 'echo café\necho two' });
    await window.page.locator('.view-line', { hasText: 'café' }).first().waitFor();
    await window.screenshot('request-tab');
    withdraw();
    await tab('Request').waitFor({ state: 'hidden' });
    await window.notification('wants to use execute').waitFor({ state: 'hidden' });
    await window.command('workbench.action.reopenClosedEditor');
    await tab('').first().waitFor();
    assert.match(await tab('').textContent(), /total\.js/);
    await window.command('workbench.action.closeAllEditors');
  });

  it('takes one answer from a double click in the view, and only that notification goes', async () => {
    const first = request('execute', { command: 'touch one' });
    await window.notification('touch one').waitFor();
    await window.run((vscode) => void vscode.window.showErrorMessage('Not ours', 'Keep'));
    await window.notification('Not ours').waitFor();
    const second = request('execute', { command: 'touch two' });
    await window.notification('touch two').waitFor();
    await rows(/^Allow$/)
      .nth(1)
      .waitFor();
    await window.screenshot('request-two');
    const { x, y } = await row(/^Allow$/).boundingBox();
    await window.page.mouse.click(x + 80, y + 10);
    await sleep(DOUBLE_CLICK_MS / 3);
    await window.page.mouse.click(x + 80, y + 10);
    assert.equal((await first.result).text, '[exit code: 0]');
    await window.notification('touch one').waitFor({ state: 'hidden', timeout: 8000 });
    const shown = await window.notification('').allInnerTexts();
    assert.deepEqual(shown.map((text) => /Not ours|touch two/.exec(text)?.[0] ?? text).sort(), [
      'Not ours',
      'touch two',
    ]);
    await window.answer('touch two', 'Deny');
    assert.match((await second.result).text, /denied/);
    assert.ok(!fs.existsSync(path.join(window.folder, 'two')));
    await window.answer('Not ours', 'Keep');
  });

  it('stays paused after a double click, in the status bar or in the view', async () => {
    const title = window.page.locator('.pane-header', { hasText: 'Overview' });
    for (const button of [
      statusItem('VS Code MCP'),
      title.getByRole('button', { name: /^Pause/ }),
    ]) {
      await title.hover();
      const { x, y } = await button.boundingBox();
      await window.page.mouse.click(x + 10, y + 10);
      await sleep(DOUBLE_CLICK_MS / 3);
      await window.page.mouse.click(x + 10, y + 10);
      await sleep(DOUBLE_CLICK_MS);
      assert.match(await agent.error('terminal_list'), /paused/);
      await statusItem('Agents paused').click();
      await statusItem('VS Code MCP').waitFor();
    }
  });

  it('takes away the request to read their terminals once the view has answered it', async () => {
    const history = agent.text('terminal_history');
    const toast = window.notification('asks to read your own terminals');
    await toast.waitFor();
    await row(/Your own terminals/).waitFor();
    await window.screenshot('request-terminals');
    assert.deepEqual(await cutAmong(toast.locator('.monaco-button, .monaco-button *')), []);
    await row(/Your own terminals/).click();
    await history;
    await toast.waitFor({ state: 'hidden', timeout: 8000 });
  });

  it("shows a failed server's last lines, a badge, and its actions", async () => {
    const count = path.join(scratch(), 'starts');
    const script = `fs.appendFileSync(${JSON.stringify(count)}, 'x');\nthrow new Error('DATABASE_URL is not set');`;
    const servers = { orders: { command: process.execPath, args: ['-e', script] } };
    await window.configure({ 'vscode-mcp.mcpServers': servers });
    await agent.toolNames();
    await window.notification(/"orders" failed.*Error: DATABASE_URL is not set/).waitFor();
    await row(/^Error: DATABASE_URL is not set/).waitFor();
    await badge().getByText('1', { exact: true }).waitFor();
    await row(/^orders/).hover();
    await window.screenshot('server-failed');
    await row(/^orders/)
      .getByRole('button', { name: 'Show Logs' })
      .waitFor();
    await row(/^orders.*failed/).waitFor({ timeout: 90_000 });
    const starts = fs.statSync(count).size;
    await press(/^orders/, 'Restart');
    await until('another start', () => fs.statSync(count).size > starts);
    await window.configure({ 'vscode-mcp.mcpServers': null });
    await badge().waitFor({ state: 'hidden' });
    await window.command('notifications.clearAll');
  });

  it("signs in and out on the server's own row", async () => {
    const server = await new GuardedServer().start();
    try {
      await window.configure({ 'vscode-mcp.mcpServers': { tickets: { url: server.url } } });
      await agent.toolNames();
      const toast = window.notification('needs you to sign in');
      await toast.waitFor();
      await badge().getByText('1', { exact: true }).waitFor();
      await row(/^tickets/).hover();
      await window.screenshot('server-sign-in');
      const opened = window.page.context().waitForEvent('page');
      await press(/^tickets/, 'Sign In');
      const page = await opened;
      await page.getByText('go back to the editor').waitFor();
      await page.close();
      await toast.waitFor({ state: 'hidden', timeout: 8000 });
      await window.page.locator('.pane-header', { hasText: 'Overview' }).click();
      await window.command('vscode-mcp.setup.focus');
      await press(/^tickets.*running/, 'Sign Out');
      await row(/^tickets.*sign in/).waitFor();
    } finally {
      await window.configure({ 'vscode-mcp.mcpServers': null });
      server.stop();
    }
  });

  it('keeps the list of Connect an Agent open over the walkthrough', async () => {
    const { page } = window;
    await openWalkthrough(window);
    await page.locator('.getting-started-step h3', { hasText: 'Connect an agent' }).click();
    await page.keyboard.press('F1');
    await page.keyboard.type('VS Code MCP: Connect an Agent');
    const choice = (hasText) => page.locator('.quick-input-list .monaco-list-row', { hasText });
    await choice('Connect an Agent').first().click();
    await choice('Gemini CLI').waitFor();
    await sleep(2000);
    await page.keyboard.type('Gemini');
    await choice('Codex').waitFor({ state: 'hidden' });
    await page.keyboard.press('Enter');
    await window.notification('Gemini CLI is connected').waitFor();
  });
});
