import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Editor } from '../../rig/editor';
import { Person } from '../../rig/person';
import { scratch, until } from '../../rig/support';

const QUESTION = 'Delete the database and all backups? [y/N] ';

describe("the person's keys and screen", function () {
  this.timeout(180_000);
  let editor, window, agent;
  const statusItem = (hasText) => window.page.locator('.statusbar-item', { hasText });
  const terminalRows = () =>
    window.page.locator('.terminal-wrapper.active .xterm-rows').filter({ visible: true });

  before(async () => {
    editor = await Editor.start({
      extensions: ['terminal', 'external-mcp'],
      fixtures: ['asking-tool'],
      settings: { 'chat.disableAIFeatures': false, 'vscode-mcp.terminalCreateWarmupMs': 30_000 },
    });
    window = await editor.open(scratch({ 'notes.txt': '' }));
    agent = await window.connect();
  });
  after(() => editor?.stop());

  beforeEach(async () => {
    await window.run((vscode) => vscode.window.terminals.forEach((tab) => tab.dispose()));
    await until('no terminal', () => window.run((vscode) => !vscode.window.terminals[0]));
    await window.command('workbench.action.closePanel');
  });

  async function openTerminal(engine, command = 'true') {
    const created = await agent.text('terminal_create', { name_prefix: engine, engine });
    return agent.text('terminal_run', { command, terminal_name: /"(.+)"/.exec(created)[1] });
  }

  async function typeInBoxThrough(box, action) {
    // The editor's own redraws, as it starts or after a terminal has closed, take the keyboard too.
    await until('the box to keep the keyboard', async () => {
      await box.click();
      await sleep(1500);
      return box.evaluate((element) => element === document.activeElement);
    });
    await window.page.keyboard.press('Control+a');
    let typed = '';
    let isOver = false;
    const over = action().finally(() => (isOver = true));
    for (let after = 10; after > 0; after -= Number(isOver)) {
      typed += typed.length % 10;
      await window.page.keyboard.type(typed.at(-1));
      await sleep(100);
    }
    await over;
    assert.ok(await box.isVisible());
    assert.equal(await box.inputValue(), typed);
  }

  it('stay in the Problems filter as terminals open and close, and a click then shows them', async () => {
    await window.command('workbench.actions.view.problems');
    const filter = window.page.locator('.viewpane-filter input').filter({ visible: true });
    await typeInBoxThrough(filter, async () => {
      await openTerminal('auto');
      await agent.text('terminal_close');
      await assert.rejects(openTerminal('shell'), /typing in a filter box.*Use engine "auto"/);
      assert.equal(await openTerminal('auto', 'echo $((6 * 7))'), '42\n[exit code: 0]');
    });
    await window.screenshot('hidden-terminal');
    await statusItem('Show auto').click();
    await terminalRows().getByText('42').waitFor();
    await statusItem('Show auto').waitFor({ state: 'hidden' });
  });

  for (const engine of ['shell', 'pty']) {
    for (const [way, question, show] of [
      ['the status bar', QUESTION, () => statusItem('waits for input').click()],
      ['a key', QUESTION.repeat(3), () => window.command('workbench.action.terminal.focus')],
    ] as const) {
      it(`show the whole question of a hidden ${engine} terminal, opened by ${way}`, async () => {
        await window.command('workbench.action.findInFiles');
        await window.page.locator('.search-widget textarea').first().click();
        assert.match(await openTerminal(engine, `read -p "${question}" x`), /WAITING FOR INPUT/);
        assert.equal(await terminalRows().count(), 0);
        await show();
        const shown = async () => (await terminalRows().innerText()).replace(/\s/g, '');
        const whole = `x${question}`.replace(/\s/g, '');
        await until('the whole question', async () => (await shown()).endsWith(whole));
        await window.screenshot(`hidden-question-${engine}`);
        await terminalRows().click({ force: true });
        await window.page.keyboard.type('n\n');
        assert.equal(await agent.text('terminal_wait'), 'n\n[exit code: 0]');
      });
    }
  }

  it('get the tab of such a terminal once they leave the filter', async () => {
    await window.command('workbench.actions.view.problems');
    const filter = window.page.locator('.viewpane-filter input').filter({ visible: true });
    await typeInBoxThrough(filter, () => openTerminal('pty'));
    await window.command('workbench.action.files.newUntitledFile');
    await until('its tab', () => window.run((vscode) => vscode.window.terminals.length === 1));
    assert.ok(await filter.isVisible());
  });

  it('keep the Problems in the panel as a first terminal opens', async () => {
    await window.command('workbench.actions.view.problems');
    await window.command('workbench.action.files.newUntitledFile');
    await until('the focus', async () => (await new Person(window).keyboard()) === 'editor');
    await openTerminal('pty');
    assert.ok(await window.page.locator('.markers-panel').isVisible());
    assert.equal(await statusItem('Show pty').count(), 0);
  });

  it('stay in the search box as a first terminal opens', async () => {
    await window.command('workbench.action.findInFiles');
    const box = window.page.locator('.search-widget textarea').first();
    await typeInBoxThrough(box, () => openTerminal('pty'));
    assert.equal(await terminalRows().count(), 0);
  });

  it('get a first terminal shown where it is in nobody’s way', async () => {
    await window.command('workbench.action.files.newUntitledFile');
    await until('the focus', async () => (await new Person(window).keyboard()) === 'editor');
    await openTerminal('shell');
    await terminalRows().waitFor();
  });

  it("stay in a file as another extension's tool asks, which it does in auto mode too", async () => {
    const person = new Person(window);
    await person.sitInFile('notes.txt');
    const deploy = (stage) => agent.call('lm__deploy', { stage });
    const question = (stage) => `Deploy to ${stage}? Everyone will see it.`;
    let denied;
    await person.typeThrough(async () => {
      denied = deploy('live');
      await window.notification(question('live')).waitFor();
    });
    await window.screenshot('request-chat-tool');
    await window.answer(question('live'), 'Deny');
    assert.match((await denied).text, /denied/);
    const allowed = deploy('test');
    await window.answer(question('test'), 'Allow');
    assert.equal((await allowed).text, 'Deploy 1');
  });
});
