import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Editor } from '../../rig/editor';
import { slow } from '../../rig/slow';
import { scratch, until } from '../../rig/support';
import { Owner } from './owner';

const PAUSE_MS = 2000;
const WAITS_FOR_A_FILE = `setInterval(() => require('fs').existsSync(__dirname + '/end') && process.exit(), 20);\n`;

slow(() =>
  describe("a filter box, when the editor redraws the panel's title", function () {
    this.timeout(120_000);
    let editor, window, agent, person;

    /** Ends once the box has left the page, for a cause that an extension hears of. */
    async function redraw(filter) {
      const holder = await filter.evaluateHandle((box) => box.closest('.action-item'));
      await window.run((vscode) => void vscode.window.createTerminal().dispose());
      await until('a redraw', () => holder.evaluate((item) => !item.isConnected));
    }

    before(async () => {
      editor = await Editor.start({ extensions: ['terminal', 'debug', 'ide'], webviews: true });
      window = await editor.open(scratch({ 'waits.js': WAITS_FOR_A_FILE }));
      agent = await window.connect();
      await agent.text('terminal_list');
      person = new Owner(window);
    });
    after(() => editor?.stop());

    it('counts as work, so that a search does not take the keyboard', async () => {
      await person.sitInFilter('Problems');
      const search = () => agent.text('find_in_files', { query: 'exit', show: true });
      assert.match(await person.typeThrough(search), /offered a button/);
    });

    it('keeps every key of the Debug Console while a program starts, and later ends', async () => {
      await person.sitInFilter('Debug Console');
      await person.typeThrough(async () => {
        await agent.text('debug_start', { file: 'waits.js', timeout_ms: 1000 });
        await window.run(async (vscode, file) => {
          await vscode.workspace.fs.writeFile(vscode.Uri.file(file), new Uint8Array());
        }, `${window.folder}/end`);
        await until('its end', () => window.run((vscode) => !vscode.debug.activeDebugSession));
      });
    });

    it('gets the keyboard back with no key, and its caret where it was', async () => {
      const filter = await person.sitInFilter('Problems');
      await filter.fill('');
      await window.page.keyboard.type('ad');
      await window.page.keyboard.press('ArrowLeft');
      await sleep(PAUSE_MS);
      await redraw(filter);
      assert.equal(await person.keyboard(), 'filter');
      await window.page.keyboard.type('b');
      await redraw(filter);
      await window.page.keyboard.press('Shift+KeyC');
      assert.equal(await filter.inputValue(), 'abCd');
    });

    it('lets go of a person who has moved on to a webview', async () => {
      await window.run((vscode) => {
        const place = { viewColumn: 1, preserveFocus: true };
        const { webview } = vscode.window.createWebviewPanel('chat', 'Chat', place, {
          enableScripts: true,
        });
        webview.html = '<input aria-label="Prompt">';
      });
      const prompt = window.page
        .frameLocator('iframe.webview')
        .frameLocator('#active-frame')
        .getByLabel('Prompt');
      await prompt.waitFor();
      const filter = await person.sitInFilter('Problems');
      const isKept = () => person.isKnownInFilter();
      await until('the key to be heard', isKept);
      await sleep(PAUSE_MS);
      await prompt.click();
      await until('the box to be given up', async () => !(await isKept()));
      await redraw(filter);
      await window.page.keyboard.type('go on', { delay: 100 });
      assert.equal(await prompt.inputValue(), 'go on');
    });
  }),
);
