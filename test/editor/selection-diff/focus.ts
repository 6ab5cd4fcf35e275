import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Person } from '../../rig/person';

export function focusTests(desk) {
  const CAT = { shellPath: '/bin/cat' };

  it('stays in the editor, whose group stays the active one', async () => {
    await desk.terminal(CAT);
    await desk.select('lines.txt');
    await desk.propose();
    assert.equal(await desk.focus(), 'editor');
    const active = await desk.window.run(
      (vscode) => vscode.window.tabGroups.activeTabGroup.activeTab.label,
    );
    assert.equal(active, 'lines.txt');
    await desk.press('Escape');
    assert.deepEqual((await desk.agent.call('closeDiff')).structuredContent, { closed: 1 });
    assert.equal(await desk.focus(), 'editor');
  });

  for (const [place, location] of [
    ['the panel', 1],
    ['the editor area', { viewColumn: -1 }],
    ['a group beside the editor', { viewColumn: -2 }],
  ]) {
    it(`stays in a terminal in ${place}, which keeps Escape and can accept`, async () => {
      await desk.select('lines.txt');
      await desk.terminal({ ...CAT, location });
      await desk.propose();
      assert.equal(await desk.focus(), 'terminal');
      await desk.press('Escape');
      await desk.page.locator('.xterm-rows', { hasText: '^[' }).waitFor();
      assert.deepEqual((await desk.agent.call('closeDiff')).structuredContent, { closed: 1 });
      assert.equal(await desk.focus(), 'terminal');

      const fromTerminal = await desk.propose();
      await desk.press('Control+Enter');
      assert.deepEqual(await fromTerminal.answer, { accepted: true });
      assert.equal(await desk.focus(), 'terminal');

      const fromDiff = await desk.propose();
      await desk.click('Reject');
      await fromDiff.answer;
      await desk.focusIn('terminal');
    });
  }

  it('goes back to the file or the terminal that the person last typed in', async () => {
    await desk.select('lines.txt');
    await desk.terminal(CAT);
    await desk.page.locator('.editor-instance .view-lines').click();
    for (const act of [
      () => desk.click('Accept'),
      () => desk.clickProposal().then(() => desk.press('Escape')),
    ]) {
      const { answer } = await desk.propose();
      await act();
      await answer;
      await desk.focusIn('editor');
    }

    // Linux notes a terminal's first key in each 8 seconds.
    await desk.page.locator('.xterm').click();
    await sleep(8050 - (Date.now() % 8000));
    await desk.page.keyboard.type('go\n');
    const { answer } = await desk.propose();
    await desk.click('Accept');
    await answer;
    await desk.focusIn('terminal');
  });

  it('goes back to the file from a proposal that covered another', async () => {
    await desk.select('data.json');
    await desk.window.command('workbench.action.splitEditor');
    await desk.select('lines.txt');
    const { answer } = await desk.propose();
    await desk.click('Accept');
    await answer;
    const { keyboard, activeTab } = await new Person(desk.window).place();
    assert.deepEqual([keyboard, activeTab], ['editor', 'lines.txt']);
  });

  it('gives Escape to the find box and the suggestions first, then returns to the terminal', async () => {
    await desk.terminal(CAT);
    const { answer } = await desk.propose({
      filePath: 'lines.txt',
      newContent: 'alpha\n',
      editable: true,
    });
    await desk.clickProposal();
    for (const [keys, css] of [
      [['Control+f'], '.find-widget.visible'],
      [['a', 'Control+Space'], '.suggest-widget.visible'],
    ] as const) {
      await desk.press(...keys);
      await desk.page.locator(css).waitFor();
      await desk.press('Escape');
      await desk.page.locator(css).waitFor({ state: 'detached' });
      assert.equal((await desk.diffTabs()).length, 1);
    }
    await desk.press('Escape');
    assert.deepEqual(await answer, { accepted: false });
    await desk.focusIn('terminal');
  });

  it('goes to the diff with diff.takeFocus', async () => {
    await desk.window.configure({ 'vscode-mcp.diff.takeFocus': true });
    await desk.terminal(CAT);
    const { answer } = await desk.propose();
    await desk.window.configure({ 'vscode-mcp.diff.takeFocus': null });
    await desk.focusIn('diff');
    await desk.press('Control+Enter');
    assert.deepEqual(await answer, { accepted: true });
    await desk.focusIn('terminal');
  });
}
