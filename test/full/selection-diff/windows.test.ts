import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Desk } from '../../editor/selection-diff/desk';
import { scratch, until } from '../../rig/support';

describe('selection and diff, as windows come and go', () => {
  const desk = new Desk();

  /** The ports in oxio's discovery files, the newest first. */
  function oxioPorts() {
    return fs
      .readdirSync(desk.editor.tmp)
      .filter((name) => /^oxio-ide-.*\.json$/.test(name))
      .map((name) => path.join(desk.editor.tmp, name))
      .sort((a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs)
      .map((file) => JSON.parse(fs.readFileSync(file, 'utf8')).port);
  }

  before(() => desk.start());
  after(() => desk.editor?.stop());

  it('closes an edited diff at a reload, and keeps the port for oxio', async () => {
    const port = await until('the file', () => oxioPorts()[0]);
    const disk = desk.disk();
    await desk.select('lines.txt');
    await desk.propose({ editable: true });
    await desk.clickProposal();
    await desk.press('x');
    await desk.page.locator('.tab.dirty').waitFor({ state: 'detached' });
    await desk.window.reload();
    await desk.tab('lines.txt').waitFor();
    await desk.noDiffs();
    const current = `oxio-ide-vscode-mcp-${desk.window.pid}-${port}.json`;
    await until('the new file', () => fs.existsSync(path.join(desk.editor.tmp, current)));
    assert.deepEqual([oxioPorts(), desk.disk()], [[port], disk]);
  });

  it("makes the focused window's file the newest, and removes that of a killed one", async () => {
    const [first] = oxioPorts();
    const second = await desk.editor.open(scratch());
    await until('the second file', () => oxioPorts().length === 2 && oxioPorts()[0] !== first);

    // Every page of a headless browser believes that it has the focus.
    const setFocus = (focused) =>
      desk.page.evaluate((focused) => {
        document.hasFocus = () => focused;
        window.dispatchEvent(new Event(focused ? 'focus' : 'blur'));
      }, focused);
    await setFocus(false);
    await until('the blur', () => desk.window.run((vscode) => !vscode.window.state.focused));
    await setFocus(true);
    await until('the first file to be the newest', () => oxioPorts()[0] === first);

    await second.kill();
    const files = () => fs.readdirSync(desk.editor.tmp).filter((name) => name.startsWith('oxio-'));
    await until('the file to go', () => files().length === 1);
    assert.deepEqual(oxioPorts(), [first]);
  });
});
