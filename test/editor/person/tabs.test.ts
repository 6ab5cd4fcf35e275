import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Editor } from '../../rig/editor';
import { slow } from '../../rig/slow';
import { scratch, until } from '../../rig/support';

const BROKEN = Array.from({ length: 30 }, (_, at) => (at % 2 ? `${at}.json` : `${at}.css`));
const THEIRS = Array.from({ length: 20 }, (_, at) => `${at}.txt`);

slow(() =>
  describe('the tabs that language servers need', function () {
    this.timeout(180_000);
    let editor, window, agent;
    const shownTabs = () => window.page.locator('.tabs-container .tab').count();
    const knownTabs = () =>
      window.run((vscode) =>
        vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ label }) => label)),
      );

    before(async () => {
      editor = await Editor.start({ extensions: ['ide'] });
      const names = [...BROKEN, ...THEIRS, 'late.json', 'real.json'];
      const files = names.map((name) => [name, '{ "a": 1 "b" }\n']);
      window = await editor.open(scratch(Object.fromEntries(files)));
      agent = await window.connect();
    });
    after(() => editor?.stop());

    it('push nothing out of a full list of closed editors', async () => {
      await window.run(
        async (vscode, files) => {
          for (const file of files) {
            await vscode.window.showTextDocument(vscode.Uri.file(file), { preview: false });
            await vscode.commands.executeCommand('workbench.action.closeActiveEditor');
          }
        },
        THEIRS.map((name) => `${window.folder}/${name}`),
      );
      const found = await agent.text('get_diagnostics', { files: BROKEN });
      for (const name of BROKEN) assert.match(found, new RegExp(`^${name}:1:`, 'm'));
      assert.doesNotMatch(found, /\[(incomplete|not analysed|may be stale)/);
      assert.deepEqual([await shownTabs(), await knownTabs()], [0, []]);

      for (let left = THEIRS.length; left > 0; left--)
        await window.command('workbench.action.reopenClosedEditor');
      assert.deepEqual((await knownTabs()).sort(), THEIRS.toSorted());
      await window.command('workbench.action.closeAllEditors');
    });

    it('are closed where they must be real, also one that arrives after its wait', async () => {
      const allowUnseen = (writable) =>
        window.run(
          (_, writable) => void Object.defineProperty(Array.prototype, 'map', { writable }),
          writable,
        );
      await allowUnseen(false);
      try {
        assert.match(await agent.text('get_diagnostics', { file: 'real.json' }), /real\.json:1:/);
        await until('the tab to close', async () => (await shownTabs()) === 0);

        await window.run(async (vscode, file, { state }) => {
          await vscode.workspace.openTextDocument(file);
          vscode.window.tabGroups.onDidChangeTabs(
            ({ opened }) => (state.late ||= opened[0]?.label),
          );
        }, `${window.folder}/late.json`);
        await window.whileStuck(async () => {
          const signal = AbortSignal.timeout(7000);
          await assert.rejects(agent.call('get_diagnostics', { file: 'late.json' }, { signal }));
          await sleep(500);
        });
        await until('the late tab', () => window.run((_vscode, _, { state }) => state.late));
        await until('it to close', async () => (await knownTabs()).length === 0);
      } finally {
        await allowUnseen(true);
      }
    });
  }),
);
