import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DOUBLE_CLICK_MS } from '../../../host-extension/src/delays';
import { BURST_MS } from '../../../host-extension/src/internals/toast-pace';
import { slow } from '../../rig/slow';
import { until } from '../../rig/support';

export default function (rig) {
  const exists = (name) => fs.existsSync(path.join(rig.folder, name));
  const touch = (name, options = {}, agent = rig.agent) =>
    agent.call('execute', { command: `touch ${name}` }, options);
  const statusItem = (hasText) =>
    rig.window.page.locator('.statusbar-item', { hasText }).filter({ visible: true });
  const requestTabs = () =>
    rig.window.run((vscode) =>
      vscode.window.tabGroups.all
        .flatMap((group) => group.tabs)
        .filter((tab) => tab.input?.uri?.scheme === 'vscode-mcp-request')
        .map((tab) =>
          vscode.workspace.textDocuments
            .find(({ uri }) => uri.path === tab.input.uri.path)
            ?.getText(),
        ),
    );
  const showNotes = () =>
    rig.window.run(
      async (vscode, file) => void (await vscode.window.showTextDocument(vscode.Uri.file(file))),
      path.join(rig.folder, 'sub dir/notes.txt'),
    );
  async function isAsked(name, agent = rig.agent) {
    const call = touch(name, {}, agent);
    await rig.window.answer(`touch ${name}`, 'Deny');
    assert.match((await call).text, /denied/);
    assert.ok(!exists(name));
  }

  before(() => rig.window.configure({ 'vscode-mcp.approvalMode': null }));
  after(() => rig.window.configure({ 'vscode-mcp.approvalMode': 'auto' }));

  it("asks by default, whatever the repository's settings say, and Deny runs nothing", () =>
    isAsked('denied'));

  it('names the client, the tool and the command, leaves the keyboard, and Allow runs once', async () => {
    const { page } = rig.window;
    await showNotes();
    await page.locator('.editor-instance .view-lines').click();
    const call = touch('allowed');
    await rig.window
      .notification(
        /"test-agent" wants to use execute.*touch allowed.*Directory: .*alpha.*No rule allows it/,
      )
      .waitFor();
    await page.keyboard.type('x \n');
    await until('the keys', () =>
      rig.window.run((vscode) => vscode.window.activeTextEditor.document.lineCount === 2),
    );
    assert.ok(!exists('allowed'));
    await rig.window.screenshot('approval');
    await rig.window.answer('touch allowed', 'Allow');
    assert.equal((await call).text, '[exit code: 0]');
    assert.ok(exists('allowed'));
    await rig.window.command('workbench.action.files.save');
    await isAsked('again');
  });

  it('shows a long, many-lined or link-like command whole, in a read-only document', async () => {
    await showNotes();
    for (const command of [
      `echo ${'x'.repeat(3000)} end`,
      'echo one\necho two',
      ': "[Read me](command:workbench.action.quit)"',
    ]) {
      const call = rig.agent.call('execute', { command });
      const notification = rig.window.notification('open document');
      await notification.waitFor();
      assert.equal(await notification.locator('.notification-list-item-message a').count(), 0);
      assert.ok((await requestTabs())[0].includes(command));
      assert.match(
        await rig.window.run((vscode) => vscode.window.activeTextEditor.document.fileName),
        /notes.txt$/,
      );
      if (command.length > 3000) await rig.window.screenshot('approval-document');
      await rig.window.answer('open document', 'Deny');
      assert.ok((await call).isError);
      await until('the document to close', async () => (await requestTabs()).length === 0);
    }
  });

  it('counts dismissed approvals in the status bar, where a click brings each back', async () => {
    const calls = [touch('twin'), touch('twin')];
    await statusItem('2 approvals pending').waitFor();
    await rig.window.command('notifications.clearAll');
    await rig.window.notification('touch twin').first().waitFor({ state: 'hidden' });
    await statusItem('2 approvals pending').click();
    await rig.window
      .notification('touch twin')
      .nth(1)
      .getByRole('button', { name: 'Allow', exact: true })
      .click();
    await statusItem('1 approval pending').waitFor();
    await until(
      'one to be left',
      async () => (await rig.window.notification('touch twin').count()) === 1,
    );
    await rig.window.answer('touch twin', 'Deny');
    assert.deepEqual((await Promise.all(calls)).map(({ isError }) => isError).sort(), [
      false,
      true,
    ]);
    await statusItem('pending').waitFor({ state: 'hidden' });
  });

  it('allows one request on a double click, though the next slides under the pointer', async () => {
    const { mouse } = rig.window.page;
    const calls = [touch('double-1'), touch('double-2')];
    const allow = rig.window
      .notification('touch double')
      .getByRole('button', { name: 'Allow', exact: true });
    await allow.nth(1).waitFor();
    await sleep(DOUBLE_CLICK_MS);
    const boxes = await Promise.all([0, 1].map((at) => allow.nth(at).boundingBox()));
    const { x, y } = boxes.sort((a, b) => b.y - a.y)[0];
    await mouse.dblclick(x + 10, y + 10, { delay: 30 });
    await statusItem('did not count').waitFor();
    await rig.window.answer('touch double', 'Deny');
    await Promise.all(calls);
    assert.equal(['double-1', 'double-2'].filter(exists).length, 1);
  });

  it('runs nothing on a late Allow, after a cancel or a disconnect', async () => {
    for (const how of ['cancel', 'close']) {
      const agent = await rig.window.connect();
      const cancel = new AbortController();
      const call = assert.rejects(touch(`late-${how}`, { signal: cancel.signal }, agent));
      await statusItem('1 approval pending').waitFor();
      await rig.window.notification(`touch late-${how}`).waitFor();
      await (how === 'cancel' ? cancel.abort() : agent.close());
      await call;
      await statusItem('pending').waitFor({ state: 'hidden' });
      await rig.window.notification(`touch late-${how}`).waitFor({ state: 'hidden' });
      // The editor's list of notifications still has it. Each copy that we post may close that list.
      await until('the last copy', async () => {
        await rig.window.command('notifications.showList');
        await sleep(BURST_MS);
        return rig.window.notification(`touch late-${how}`).isVisible();
      });
      await rig.window.answer(`touch late-${how}`, 'Always Allow');
      await statusItem('That request is over').waitFor();
      await rig.window.command('notifications.hideList');
      await isAsked(`late-${how}`);
    }
  });

  it('refuses in read-only mode, and while paused, without asking', async () => {
    await rig.window.configure({ 'vscode-mcp.approvalMode': 'read-only' });
    assert.match((await touch('read-only')).text, /read-only/);
    assert.equal(await rig.agent.text('greet', { who: 'reader' }), 'Hello, reader');
    await rig.window.configure({ 'vscode-mcp.approvalMode': null });

    await rig.window.configure({ 'vscode-mcp.approvalMode': 'auto' });
    await statusItem('· auto').click();
    await statusItem('Agents paused').waitFor();
    await rig.window.configure({ 'vscode-mcp.approvalMode': null });
    assert.match(await rig.agent.error('greet', { who: 'x' }), /paused/);
    await sleep(DOUBLE_CLICK_MS);
    await statusItem('Agents paused').click();
    await statusItem('Agents paused').waitFor({ state: 'hidden' });
    assert.equal(await rig.agent.text('greet', { who: 'x' }), 'Hello, x');
  });

  slow(() => {
    it('keeps Always Allow, Trust This Agent and the pause through a reload', async () => {
      for (const [name, button] of [
        ['trusted', 'Trust This Agent'],
        ['other', 'Always Allow'],
      ]) {
        const agent = await rig.window.connect({ name });
        const first = touch(name, {}, agent);
        await rig.window.answer(`touch ${name}`, button);
        assert.deepEqual(
          [(await first).isError, (await touch(name, {}, agent)).isError],
          [false, false],
        );
      }

      const before = rig.window.record;
      await rig.window.command('vscode-mcp.pauseAgents');
      await rig.window.reload();
      assert.deepEqual(
        [rig.window.record.port, rig.window.record.sessionId],
        [before.port, before.sessionId],
      );
      rig.agent = await rig.window.connect();
      assert.match((await touch('other')).text, /paused/);
      await statusItem('Agents paused').click();
      await statusItem('VS Code MCP').waitFor();
      assert.equal((await touch('other')).isError, false);
      const trusted = await rig.window.connect({ name: 'trusted' });
      assert.equal((await touch('still', {}, trusted)).isError, false);
      await isAsked('another');

      const revoking = rig.window.command('vscode-mcp.revokeTrust');
      await rig.window.page
        .locator('.quick-input-list .monaco-list-row', { hasText: 'trusted' })
        .click();
      await revoking;
      await isAsked('revoked', trusted);
    });
  });

  it("follows the person's command rules, and not the repository's", async () => {
    await rig.window.configure({ 'vscode-mcp.commandRules': { echo: 'allow', rm: 'deny' } });
    assert.equal(await rig.agent.text('execute', { command: 'echo a' }), 'a\n[exit code: 0]');
    assert.match(await rig.agent.error('execute', { command: 'echo $(rm a)' }), /"rm": "deny"/);
    await rig.window.configure({ 'vscode-mcp.commandRules': null });
    await isAsked('by-the-repository');
  });
}
