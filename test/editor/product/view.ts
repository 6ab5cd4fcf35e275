import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DOUBLE_CLICK_MS } from '../../../host-extension/src/delays';
import { prerequisite, until } from '../../rig/support';
import { sideBarOf } from './side-bar';

export default function (rig) {
  let agent, row, rows, click, press;
  const isListed = async (name) => (await agent.toolNames()).includes(name);
  const shown = (hasText) =>
    rig.window.page.locator('.editor-instance .view-line', { hasText }).first().waitFor();
  const read = (name) => fs.readFileSync(path.join(rig.window.folder, name), 'utf8');
  /** As a person would, who reads a request first. */
  async function answer(label) {
    await row(label).waitFor();
    await sleep(DOUBLE_CLICK_MS);
    await click(label);
  }

  before(async () => {
    ({ row, rows, click, press } = sideBarOf(rig.window));
    await rig.window.disconnectAgents();
    await rig.editor.doors.dispose();
    await rig.window.page.setViewportSize({ width: 1280, height: 1100 });
    await rig.window.configure({ 'vscode-mcp.approvalMode': 'ask' });
    for (const command of [
      'workbench.action.closeAllEditors',
      'workbench.action.closePanel',
      'notifications.clearAll',
      'notifications.toggleDoNotDisturbMode',
      'vscode-mcp.overview.focus',
    ])
      await rig.window.command(command);
    agent = await rig.window.connect({ name: 'my-agent' });
  });

  it('lets each request be read and answered under Do Not Disturb', async () => {
    const long = (word) => `echo ${word}\necho end-of-${word}`;
    const first = agent.call('execute', { command: long('first') });
    await row(/^echo end-of-first$/).waitFor();
    const second = agent.call('execute', { command: long('second') });
    await row(/echo second.*waiting for you/).waitFor();
    await row(/^echo end-of-second$/).waitFor();
    await shown('end-of-second');
    await click(/^echo end-of-first$/);
    await shown('end-of-first');
    await row(/Why: No rule allows echo first/).waitFor();
    const request = rows(/^execute.*my-agent/).nth(1);
    await request.hover();
    await request.getByRole('button', { name: 'Deny' }).click();
    assert.match((await second).text, /denied/);
    await row(/echo second.*denied/).waitFor();
    await answer(/^Allow$/);
    assert.match((await first).text, /end-of-first/);
  });

  const lsAllowed = prerequisite(async () => {
    const call = agent.text('terminal_run', { command: 'ls nowhere' });
    await answer('Always Allow ls');
    await call;
    await sleep(DOUBLE_CLICK_MS);
    await click(/ls nowhere.*failed, exit 2/);
    await shown(/No.such.file/);
  });
  it('shows a failed command as failed, and opens its output', lsAllowed);

  it('removes the rule or the trust of the clicked row', async () => {
    await lsAllowed();
    for (const name of ['one', 'two']) {
      const call = (await rig.window.connect({ name })).text('execute', { command: 'pwd' });
      await answer('Trust This Agent');
      await call;
      await row(new RegExp(`${name}.*trusted agent`)).waitFor();
    }
    await press(/two.*trusted agent/, 'Revoke');
    await row(/two.*trusted agent/).waitFor({ state: 'hidden' });
    assert.equal(await rows(/one.*trusted agent/).count(), 1);
    await sleep(DOUBLE_CLICK_MS);
    await press(/^ls.*harmless arguments/, 'Remove');
    await row(/^ls.*harmless arguments/).waitFor({ state: 'hidden' });
    const again = agent.error('execute', { command: 'ls' });
    await answer(/^Deny$/);
    await again;
  });

  it("shows a failed server's cause on its row", async () => {
    await rig.window.configure({
      'vscode-mcp.mcpServers': { broken: { command: 'no-such-program' } },
    });
    await agent.toolNames();
    await row(/^broken.*no-such-program/).waitFor();
    await rig.window.configure({ 'vscode-mcp.mcpServers': null });
    await row(/^broken/).waitFor({ state: 'hidden' });
  });

  it('previews an edit, shows its diff afterwards, and undoes it unless its lines have changed', async () => {
    const before = read('src/price.ts');
    const call = agent.text('rename_symbol', {
      file: 'src/price.ts',
      symbol: /function (\w+)/.exec(before)[1],
      new_name: 'money',
    });
    await click('Show Diff');
    await shown(/function.money/);
    assert.equal(read('src/price.ts'), before);
    await rig.window.command('workbench.action.closeAllEditors');
    await answer(/^Allow$/);
    await call;
    await click(/rename_symbol.*src\/cart.ts/);
    await shown(/function.money/);

    const cart = path.join(rig.window.folder, 'src/cart.ts');
    const renamed = read('src/cart.ts');
    const mine = renamed.replaceAll('money', 'mine');
    fs.writeFileSync(cart, mine);
    await rig.window.command('vscode-mcp.undoCall');
    assert.deepEqual([read('src/price.ts').includes('money'), read('src/cart.ts')], [true, mine]);
    fs.writeFileSync(cart, renamed);
    await press(/rename_symbol.*src\/cart.ts/, 'Undo');
    await row(/rename_symbol.*undone/).waitFor();
    assert.equal(read('src/price.ts'), before);
  });

  it('has windows and tools one level down, and loses no quick click on a check box', async () => {
    assert.equal(await rows(/this window/).count(), 0);
    const open = rig.window.page.locator('.sidebar .pane-header.expanded');
    for (let left = await open.count(); left > 0; left--) await open.first().click();
    await rig.window.command('vscode-mcp.setup.focus');
    await row(/shop.*this window, hub, port \d+/).waitFor();
    await row(/^Terminal/)
      .locator('.monaco-tl-twistie')
      .click();
    const names = ['terminal_create', 'terminal_list', 'terminal_run', 'terminal_wait'];
    const box = (name) => row(new RegExp(`^${name}$`)).getByRole('checkbox');
    for (const name of [...names, 'terminal_list']) await box(name).click();
    const listed = async () => String(await Promise.all(names.map(isListed)));
    await until('all the clicks', async () => (await listed()) === 'false,true,false,false');

    await row(/^Terminal/)
      .getByRole('checkbox')
      .click();
    await until('them to go', async () => !(await isListed('terminal_close')));
    await row(/^terminal_list$/)
      .getByRole('checkbox', { checked: false })
      .waitFor();
    await row(/^Terminal/)
      .getByRole('checkbox', { checked: false })
      .click();
    await until('them to return', async () => (await listed()) === 'true,true,true,true');
  });
}
