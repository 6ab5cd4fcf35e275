import assert from 'node:assert/strict';

export function queueTests(desk) {
  const labels = async () =>
    (await desk.diffTabs()).map(({ label, isActive }) => (isActive ? `*${label}` : label));
  const count = (text) => desk.page.locator('.statusbar-item', { hasText: text });

  it('wait their turn in plain sight, and a double click answers one', async () => {
    const other = await desk.window.connect({ name: 'other' });
    await desk.select('lines.txt');
    const first = await desk.propose();
    const second = await desk.propose({ filePath: 'lib/greet.ts' }, { agent: other });
    const third = await desk.propose({ filePath: 'data.json' });
    assert.deepEqual(await labels(), [
      '*greet.ts (proposal from test-agent)',
      'greet.ts (new file from other) in lib',
      'data.json (proposal from test-agent)',
    ]);
    await count('3 proposals').waitFor();

    await desk.page
      .locator('.editor-actions [aria-label^="Accept Proposal"]')
      .dblclick({ delay: 100 });
    assert.deepEqual(await first.answer, { accepted: true });
    await desk.read('from other');
    assert.equal((await labels()).length, 2);

    await count('2 proposals').click();
    await desk.read('data.json');
    await desk.click('Reject');
    assert.deepEqual(await third.answer, { accepted: false });
    await desk.click('Accept');
    assert.deepEqual(await second.answer, { accepted: true });
    await count('proposal').waitFor({ state: 'detached' });
  });
}
