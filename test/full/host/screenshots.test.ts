// Writes dist/screenshots/view-*.png to be looked at, and the walkthrough's pictures beside them.
import fs from 'node:fs';
import path from 'node:path';
import { PROJECT } from '../../editor/product/jobs';
import { sideBarOf } from '../../editor/product/side-bar';
import { Editor } from '../../rig/editor';
import { prerequisite, root, scratch } from '../../rig/support';
import { openWalkthrough } from '../screen/walkthrough';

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
      if (clip) fs.writeFileSync(file, await sharpPicture(clip));
    }
  }

  /** The walkthrough stretches a picture to its column, on screens that may have two pixels to a point. */
  async function sharpPicture(box) {
    const session = await window.page.context().newCDPSession(window.page);
    const { data } = await session.send('Page.captureScreenshot', { clip: { ...box, scale: 3 } });
    await session.detach();
    return Buffer.from(data, 'base64');
  }

  it('says how to connect an agent while it is empty', async () => {
    await window.page.getByText('No agent has used this workspace yet').waitFor();
    await shoot('empty', ['connect', () => sideBar(280)]);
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

  it('shows the calls of two agents', async () => {
    await testsAllowed();
    const commandRules = { ls: 'allow', cat: 'allow', node: 'allow', 'git push': 'deny' };
    await window.configure({ 'vscode-mcp.commandRules': commandRules });
    const [claude, codex] = await Promise.all(
      ['claude-code', 'codex'].map((name) => window.connect({ name })),
    );
    const run = (agent, command) => agent.call('execute', { command });
    await claude.text('get_references', { file: 'src/price.ts', symbol: 'fmt' });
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
    await click(/npm test.*failed/);
    await window.page.locator('.view-line', { hasText: 'Outcome' }).waitFor();
    await shoot('record', ['watch', () => sideBar(360)]);
    await click(/^Rename fmt/);
    await window.page
      .locator('.view-line', { hasText: /function.formatPrice/ })
      .first()
      .waitFor();
    await window.page.locator('.char-insert').first().waitFor({ state: 'attached' });
    await window.screenshot('view-diff');

    await window.configure({ 'vscode-mcp.approvalMode': 'auto' });
    await window.command('vscode-mcp.setup.focus');
    await row(/this window/).waitFor();
    await window.screenshot('view-setup');
  });

  it('shows each step of the walkthrough', async () => {
    // With the pictures that were just made, in place of the packaged ones.
    const picture = /walkthrough(?:\/|%2F)([\w-]+\.png)/;
    await window.page.route(picture, (route) => {
      const [, name] = picture.exec(route.request().url());
      return route.fulfill({ path: path.join(root, 'dist/screenshots', name) });
    });
    await window.command('workbench.action.closeSidebar');
    await openWalkthrough(window);
    for (const step of ['watch', 'ask', 'connect']) {
      await window.page.locator(`.getting-started-step[data-step-id$="#${step}"] h3`).click();
      const image = window.page.locator(`.getting-started-media img[srcset*="${step}-"]`);
      await image.evaluate((element) => element.decode());
      await window.screenshot(`walkthrough-${step}`);
    }
  });
});
