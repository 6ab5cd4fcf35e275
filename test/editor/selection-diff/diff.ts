import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { slow } from '../../rig/slow';
import { until } from '../../rig/support';
import { GREET, PROPOSAL } from './desk';

export function diffTests(desk) {
  it('shows the file and the proposal, in colour, and neither can be typed in', async () => {
    await desk.select('lines.txt');
    const { answer } = await desk.propose();
    await desk.clickProposal();
    await desk.press('x');
    const sides = await desk.window.run(async (vscode) => {
      const { original, modified } = vscode.window.tabGroups.activeTabGroup.activeTab.input;
      const describe = async (uri) => {
        const document = await vscode.workspace.openTextDocument(uri);
        const { permissions } = await vscode.workspace.fs.stat(uri);
        return [document.getText(), document.languageId, permissions];
      };
      return [await describe(original), await describe(modified)];
    });
    assert.deepEqual(sides, [
      [GREET, 'typescript', 1],
      [PROPOSAL, 'typescript', 1],
    ]);
    await desk.proposal.locator('.view-line span[class^=mtk]:not(.mtk1)').first().waitFor();
    await desk.press('Control+Enter');
    assert.deepEqual(await answer, { accepted: true });
    assert.deepEqual(await desk.diffTabs(), []);
  });

  it('is answered by its buttons, and by closing its tab', async () => {
    for (const [act, accepted] of [
      [() => desk.click('Accept'), true],
      [() => desk.click('Reject'), false],
      [() => desk.tab('proposal from').locator('.tab-actions .action-label').click(), false],
    ] as const) {
      const { answer } = await desk.propose();
      await act();
      assert.deepEqual(await answer, { accepted });
      assert.deepEqual(await desk.diffTabs(), []);
    }
  });

  it('takes a new file, an empty proposal and a notebook, and refuses a folder', async () => {
    for (const args of [
      { filePath: 'new/dir/a #1?.py' },
      { newContent: '' },
      { filePath: 'a.ipynb', newContent: '{}' },
    ]) {
      const { answer } = await desk.propose({ ...args, editable: true });
      await desk.click('Accept');
      assert.deepEqual(await answer, { accepted: true });
    }
    const error = await desk.agent.error('openDiff', { filePath: 'src', newContent: '' });
    assert.match(error, /not a regular file/);
  });

  it("gives several agents their own answers, and replaces only a client's own", async () => {
    const other = await desk.window.connect({ name: 'other' });
    const replaced = await desk.propose();
    const others = await desk.propose({}, { agent: other });
    const mine = await desk.propose({ filePath: desk.path('src/greet.ts') });
    const second = await desk.propose({ filePath: 'lines.txt' });
    assert.deepEqual(await replaced.answer, { accepted: false });
    assert.equal((await desk.diffTabs()).length, 3);

    await desk.agent.call('closeDiff', { filePath: 'lines.txt' });
    assert.deepEqual(await second.answer, { accepted: false });
    assert.deepEqual((await desk.agent.call('closeDiff')).structuredContent, { closed: 1 });
    assert.deepEqual(await mine.answer, { accepted: false });
    await desk.read('from other');
    await desk.click('Accept');
    assert.deepEqual(await others.answer, { accepted: true });
  });

  it('stays pending when its tab moves to another group', async () => {
    await desk.select('lines.txt');
    const { answer } = await desk.propose();
    await desk.clickProposal();
    await desk.window.command('workbench.action.moveEditorToLeftGroup');
    await desk.click('Accept');
    assert.deepEqual(await answer, { accepted: true });
  });

  it('closes on a cancel, and on a disconnect from the window, the hub or the bridge', async () => {
    const cancel = new AbortController();
    await desk.propose({}, { signal: cancel.signal });
    cancel.abort();
    await desk.noDiffs();

    for (const agent of [await desk.window.connect(), ...(await desk.connectThroughMesh())]) {
      await desk.propose({}, { agent });
      await agent.close();
      await desk.noDiffs();
    }
  });

  it('says when the file changed meanwhile, on disk or in the editor', async () => {
    const onDisk = await desk.propose({ filePath: 'late.txt' });
    fs.writeFileSync(desk.path('late.txt'), 'somebody else');
    await desk.click('Accept');
    assert.deepEqual(await onDisk.answer, { accepted: true, fileChanged: true });
    assert.match((await onDisk.result).text, /late\.txt changed on disk/);
    fs.rmSync(desk.path('late.txt'));

    await desk.select('lines.txt');
    const inEditor = await desk.propose({ filePath: 'lines.txt' });
    await desk.press('x');
    await desk.click('Accept');
    assert.deepEqual(await inEditor.answer, { accepted: true, unsavedEdits: true });
    await desk.select('lines.txt');
    await desk.window.command('workbench.action.files.revert');
  });

  slow(() => {
    it('has one outcome and leaves no tab when Accept races with closeDiff, 50 times', async () => {
      await desk.terminal({ shellPath: '/bin/cat' });
      const outcomes = new Set();
      let lead = 0;
      for (let round = 0; round < 50; round++) {
        const { answer } = await desk.propose({ filePath: 'lines.txt', newContent: `${round}\n` });
        const [, { structuredContent }] = await Promise.all([
          sleep(Math.max(-lead, 0)).then(() => desk.press('Control+Enter')),
          sleep(Math.max(lead, 0)).then(() => desk.agent.call('closeDiff')),
        ]);
        const { accepted } = await answer;
        assert.equal(structuredContent.closed, accepted ? 0 : 1);
        assert.deepEqual(await desk.diffTabs(), []);
        outcomes.add(accepted);
        // The loser starts earlier next time, which keeps the race close on any machine.
        lead += (accepted ? -1 : 1) * (outcomes.size < 2 ? 5 + round * 2 : 5);
      }
      assert.equal(outcomes.size, 2);
      await until('no tab on the screen', async () => (await desk.tab('proposal').count()) === 0);
    });
  });
}
