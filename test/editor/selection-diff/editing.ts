import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Person } from '../../rig/person';
import { until } from '../../rig/support';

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

  /** The text that the notification's button opens. */
  async function reopen(notice) {
    await desk.window.answer(notice, 'Open My Edits');
    return until('the edits', () =>
      desk.window.run(
        ({ window: { activeTextEditor: editor } }) =>
          editor?.document.isUntitled && editor.document.getText(),
      ),
    );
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

  it('closes by its tab, by Escape and by closeDiff, with no prompt and the edits kept', async () => {
    for (const close of [
      () => saved().then(() => desk.tab('proposal from').locator('.tab-actions a').click()),
      () => desk.press('Escape'),
      () => desk.agent.call('closeDiff'),
    ]) {
      const { answer } = await edit();
      await close();
      assert.deepEqual(await answer, { accepted: false });
      assert.deepEqual(await desk.diffTabs(), []);
      assert.match(await reopen('data.json'), /^\{ "é":1, {3}\r?\n/);
      await desk.clear();
    }
  });

  it('stays until a pause when a newer one replaces it, and keeps every key', async () => {
    const first = await edit({ filePath: 'lines.txt', newContent: 'ab' });
    const person = new Person(desk.window);
    await person.sitInProposal();
    const newer = { filePath: 'lines.txt', newContent: 'newer' };
    const second = await person.typeThrough(() => desk.propose(newer), { mayAdd: ['tabs'] });
    await desk.page.keyboard.type('mine');
    assert.deepEqual(await first.answer, { accepted: false });
    assert.match(await reopen('was replaced'), /^a b0mine$/);
    await desk.agent.call('closeDiff');
    assert.deepEqual(await second.answer, { accepted: false });
  });

  it("never saves the person's own file", async () => {
    await desk.select('lines.txt');
    await desk.press('x');
    await edit();
    for (const gapMs of [0, 280, 290, 300, 310]) {
      await desk.press('Control+2', 'Space');
      await sleep(gapMs);
      await desk.press('Control+1');
    }
    await desk.agent.call('closeDiff');
    assert.deepEqual(Object.keys((await new Person(desk.window).place()).unsaved), ['lines.txt']);
  });

  it('returns a long edited proposal whole', async () => {
    const newContent = `[${'"a line of a long proposal",\n'.repeat(4000)}0]`;
    const { answer, result } = await edit({ newContent });
    await desk.press('Control+Enter');
    const content = newContent.replace('[', '[ ');
    assert.deepEqual(await answer, { accepted: true, content });
    assert.ok((await result).text.endsWith(content));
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
