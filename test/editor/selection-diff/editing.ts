import assert from 'node:assert/strict';

const MEDDLING = {
  'editor.formatOnSave': true,
  'files.insertFinalNewline': true,
  'files.trimTrailingWhitespace': true,
  'files.encoding': 'windows1252',
};

export function editingTests(desk) {
  const UGLY = '\uFEFF{"é":1,   \r\n"b":[2]}';
  const saved = () => desk.page.locator('.tab.dirty').waitFor({ state: 'detached' });

  async function edit(args = {}) {
    const diff = await desk.propose({
      filePath: 'data.json',
      newContent: UGLY,
      editable: true,
      ...args,
    });
    await desk.clickProposal();
    await desk.press('Control+Home', 'ArrowRight', 'Space');
    return diff;
  }

  before(() => desk.window.configure(MEDDLING));
  after(() => {
    const keys = [...Object.keys(MEDDLING), 'files.autoSave'];
    return desk.window.configure(Object.fromEntries(keys.map((key) => [key, null])));
  });

  it('returns the edit in the form of the proposal, after Ctrl+S and up to the last key', async () => {
    const { answer, result } = await edit();
    await desk.press('Control+s');
    await saved();
    await desk.press('Space', 'Control+Enter');
    const content = UGLY.replace('{', '{  ');
    assert.deepEqual(await answer, { accepted: true, content });
    assert.ok((await result).text.endsWith(content));
  });

  it('returns no content once the edit is undone', async () => {
    const { answer } = await edit({ newContent: '{\r\n"a":1\n}' });
    await saved();
    await desk.press('Control+z', 'Control+Enter');
    assert.deepEqual(await answer, { accepted: true });
  });

  it('closes without a prompt, by its tab, by Escape and by closeDiff', async () => {
    for (const close of [
      () => saved().then(() => desk.tab('proposal from').locator('.tab-actions a').click()),
      () => desk.press('Escape'),
      () => desk.agent.call('closeDiff'),
    ]) {
      const { answer } = await edit();
      await close();
      assert.deepEqual(await answer, { accepted: false });
      assert.deepEqual(await desk.diffTabs(), []);
    }
  });

  it('keeps the keyboard while a second proposal waits behind it', async () => {
    const first = await edit({ filePath: 'lines.txt', newContent: 'ab' });
    await saved();
    const second = await desk.propose();
    await desk.press('Space', 'Control+Enter');
    assert.deepEqual(await first.answer, { accepted: true, content: 'a  b' });
    await desk.click('Reject');
    assert.deepEqual(await second.answer, { accepted: false });
  });

  it('writes nothing with auto-save on', async () => {
    for (const mode of ['afterDelay', 'onFocusChange']) {
      await desk.window.configure({ 'files.autoSave': mode });
      const { answer } = await edit();
      await saved();
      await desk.click('Accept');
      assert.deepEqual(await answer, { accepted: true, content: UGLY.replace('{', '{ ') });
    }
  });
}
