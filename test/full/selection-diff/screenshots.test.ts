import assert from 'node:assert/strict';
import { Desk } from '../../editor/selection-diff/desk';

describe('screenshots of a diff', () => {
  const desk = new Desk();

  before(() => desk.start());
  after(() => desk.editor?.stop());

  for (const [name, theme, css] of [
    ['light', 'Default Light Modern', '.vs'],
    ['dark', 'Default Dark Modern', '.vs-dark'],
  ]) {
    it(`shows both sides and both buttons in a ${name} theme`, async () => {
      await desk.window.configure({ 'workbench.colorTheme': theme });
      await desk.page.locator(`.monaco-workbench${css}`).waitFor();
      await desk.terminal();
      const { answer } = await desk.propose();
      await desk.page.locator('.monaco-diff-editor.side-by-side .char-insert').first().waitFor();
      await desk.proposal.locator('.view-line span[class^=mtk]:not(.mtk1)').first().waitFor();
      await desk.window.screenshot(`diff-${name}`);
      await desk.click('Accept');
      assert.deepEqual(await answer, { accepted: true });
      await desk.clear();
    });
  }
});
