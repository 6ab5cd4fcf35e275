import assert from 'node:assert/strict';
import { buttonOf, Desk } from '../../editor/external-mcp/desk';
import { configFile, fixture, Marker, reference } from '../../fixtures/external-mcp/servers';
import { isOldestEditor } from '../../rig/editor';
import { writeFiles } from '../../rig/support';

describe('the consent dialog', () => {
  const desk = new Desk();
  const marker = new Marker();
  const save = (servers) => writeFiles(desk.folder, { '.mcp.json': configFile(servers) });
  before(() => desk.open({ settings: { 'workbench.colorTheme': 'Default Light Modern' } }));
  after(() => desk.editor?.stop());

  async function assertOnScreen(locator) {
    const { y, height } = await locator.boundingBox();
    assert.ok(y >= 0 && y + height <= desk.window.page.viewportSize().height);
  }

  it('fits the screen in a light and a dark theme', async () => {
    save({
      issues: {
        command: 'issue-server',
        args: ['--label', 'good first'],
        env: { TOKEN: '${TOKEN:-}' },
      },
      search: { url: 'http://127.0.0.1:2/mcp', headers: { Authorization: 'Bearer ${HOME}' } },
    });
    await desk.agent.toolNames();
    for (const [theme, style] of [
      ['Light', 'vs'],
      ['Dark', 'vs-dark'],
    ]) {
      await desk.window.configure({ 'workbench.colorTheme': `Default ${theme} Modern` });
      await desk.window.page.locator(`.monaco-workbench.${style}`).waitFor();
      await desk.window.command('vscode-mcp.reloadServers');
      await assertOnScreen(desk.dialog);
      await desk.window.screenshot(`consent-${theme.toLowerCase()}`);
      await desk.answer('Not Now');
      await desk.shows('You chose Not Now');
    }
  });

  it('is not granted by Tab and Enter where Windows draws the remote window', async () => {
    const session = await desk.window.page.context().newCDPSession(desk.window.page);
    const usual = await desk.window.page.evaluate('navigator.userAgent');
    const drawOn = async (userAgent) => {
      await session.send('Emulation.setUserAgentOverride', { userAgent });
      await desk.reload();
    };
    await drawOn(usual.replace(/\(.*?\)/, '(Windows NT 10.0; Win64; x64)'));
    save({ a: marker.entry() });
    await desk.window.command('vscode-mcp.reloadServers');
    await desk.dialog.waitFor();
    await desk.window.screenshot('consent-windows');
    for (const key of ['Tab', 'Enter']) await desk.window.page.keyboard.press(key);
    await desk.shows('You chose Never Here');
    assert.deepEqual(marker.lines, []);
    await drawOn(usual);
  });

  it('lets all of a long list be read', async () => {
    const words = Array.from({ length: 200 }, (_, at) => `word${at}`);
    save({ a: marker.entry(...words), b: fixture(), c: fixture(), z: marker.entry('the-end') });
    await desk.window.command('vscode-mcp.reloadServers');
    await assertOnScreen(desk.dialog);
    await desk.window.screenshot('consent-long');
    if (!isOldestEditor) await desk.answer('Show Pages');
    const detail = desk.dialog.locator('.dialog-message-detail');
    let read = '';
    for (let page = 1; ; page++) {
      await desk.dialog.getByText(`Page ${page} of`).waitFor();
      read += `${(await detail.innerText()).replace(/^Page.*\n\n/, '').trimEnd()} `;
      await assertOnScreen(desk.dialog);
      const { y, height } = await detail.boundingBox();
      assert.ok(y + height <= (await buttonOf(desk.window, 'Not Now').boundingBox()).y);
      await desk.window.screenshot(`consent-page-${page}`);
      if (await buttonOf(desk.window, 'Start Servers').count()) break;
      await desk.answer('Next Page');
    }
    assert.ok(read.includes(words.join(' ')) && read.includes('the-end'), read);
    assert.deepEqual(marker.lines, []);
    await desk.answer('Start Servers');
    await desk.listed('mcp__z__echo');
  });

  it('shows the servers, and leaves no process when the window is killed', async () => {
    const started = marker.starts.length;
    await desk.useServers({
      files: reference('filesystem', '.'),
      missing: { command: 'no-such-program' },
      stubborn: marker.entry('never-answer', 'stubborn-child'),
    });
    await desk.agent.toolNames();
    await desk.shows(/files.*running/);
    await marker.started(started + 1);
    await desk.window.command('vscode-mcp.showServers');
    await desk.row('Restart All').waitFor();
    await desk.window.screenshot('servers');
    await desk.row(/files.*running/).click();
    await desk.row('read_text_file').first().waitFor();
    await desk.window.screenshot('server-tools');
    await desk.window.kill();
    await marker.allEnded();
  });
});
