import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Desk, hears } from '../../editor/selection-diff/desk';
import { prerequisite, scratch, until } from '../../rig/support';

describe('selection and diff, as windows come and go', () => {
  const desk = new Desk();
  let first;
  const openSecond = prerequisite(() => desk.editor.open(scratch({ 'other.txt': 'elsewhere' })));

  /** The ports in oxio's discovery files, the newest first. */
  function oxioPorts() {
    return fs
      .readdirSync(desk.editor.tmp)
      .filter((name) => /^oxio-ide-.*\.json$/.test(name))
      .map((name) => path.join(desk.editor.tmp, name))
      .sort((a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs)
      .map((file) => JSON.parse(fs.readFileSync(file, 'utf8')).port);
  }

  before(async () => {
    await desk.start();
    first = await until('the file', () => oxioPorts()[0]);
  });
  after(() => desk.editor?.stop());

  it('waits 3 s for a window that is stuck, and then says that the selection may be stale', async () => {
    await desk.select('lines.txt', [1, 0, 1, 3]);
    const stuckUntil = async (release) => {
      let call;
      await desk.window.whileStuck(() => release((call = desk.agent.call('getSelection'))));
      const { selection, mayBeStale } = (await call).structuredContent;
      return [selection.text, mayBeStale];
    };
    assert.deepEqual(await stuckUntil(() => sleep(1500)), ['two', undefined]);
    assert.deepEqual(await stuckUntil((call) => call), ['two', true]);
  });

  it('closes an edited diff at a reload, and keeps the port for oxio', async () => {
    const disk = desk.disk();
    await desk.select('lines.txt');
    await desk.propose({ editable: true });
    await desk.clickProposal();
    await desk.press('x');
    await desk.page.locator('.tab.dirty').waitFor({ state: 'detached' });
    await desk.window.reloadByCommand();
    await desk.tab('lines.txt').waitFor();
    await desk.noDiffs();
    const current = `oxio-ide-vscode-mcp-${desk.window.pid}-${first}.json`;
    await until('the new file', () => fs.existsSync(path.join(desk.editor.tmp, current)));
    assert.deepEqual([oxioPorts(), desk.disk()], [[first], disk]);
  });

  it('tells a client of the hub or the bridge only of the window that it is routed to', async () => {
    const second = await openSecond();
    const [here, there] = [await desk.connectThroughMesh(), await desk.connectThroughMesh(second)];
    const textsOf = (agent) =>
      agent.received('ide/contextUpdate').flatMap(({ params }) => params.selection?.text ?? []);

    await desk.select('lines.txt', [0, 0, 0, 3]);
    for (const agent of here) await hears(agent, 'one');
    await second.run(
      async (vscode, file) => {
        const selection = new vscode.Range(0, 0, 0, 9);
        await vscode.window.showTextDocument(vscode.Uri.file(file), { selection });
      },
      path.join(second.folder, 'other.txt'),
    );
    for (const agent of there) await hears(agent, 'elsewhere');
    await desk.select('lines.txt', [1, 0, 1, 3]);
    for (const agent of here) await hears(agent, 'two');

    for (const agent of here) assert.deepEqual(textsOf(agent), ['one', 'two']);
    for (const agent of there) assert.deepEqual(textsOf(agent), ['elsewhere']);
    await Promise.all([...here, ...there].map((agent) => agent.close()));
  });

  it("makes the focused window's file the newest, and removes that of a killed one", async () => {
    const second = await openSecond();
    await until('the second file', () => oxioPorts().length === 2);
    assert.notEqual(oxioPorts()[0], first);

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
