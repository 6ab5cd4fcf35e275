import { deferred } from '@vscode-mcp/base';
import assert from 'node:assert/strict';
import path from 'node:path';
import { PROVIDERS } from '../../reference/product';
import { Editor } from '../../rig/editor';
import { slow } from '../../rig/slow';
import { scratch } from '../../rig/support';
import { CLOSED_FILE, Owner } from './owner';
import { filesIn, scenesIn, SHARED_FILES } from './scenes';

const NOTES = Array.from({ length: 200 }, (_, index) => `note ${index + 1}: \n`).join('');

describe('a person who types while agents call every tool', function () {
  this.timeout(180_000);
  let editor, window, person, agent, other;

  /** The result, or for a proposal, which waits for the person, the word that it is shown. */
  function call(caller, tool, input) {
    const shown = deferred<string>();
    const onprogress = ({ message }) => tool === 'openDiff' && shown.resolve(message);
    // The client's usual minute would withdraw the proposal that the person is typing in.
    const result = caller.call(tool, input, { onprogress, timeout: 3_600_000 });
    return Promise.race([
      shown.promise,
      result.then(({ text, isError }) => (isError ? `Error: ${text}` : text)),
    ]);
  }

  /** Each starts from a file with unsaved text, a breakpoint and a scroll position. */
  const seats = {
    file: async () => undefined,
    async terminal() {
      await window.command('cursorHomeSelect');
      await person.sitInTerminal(async (command) => {
        await other.text('terminal_run', { command, wait: false });
        return 'other';
      });
    },
    async proposal() {
      await call(other, 'openDiff', { filePath: 'draft.txt', newContent: '', editable: true });
      await person.sitInProposal();
    },
    filter: () => person.sitInFilter('Problems'),
  };

  async function sit(seat) {
    for (const each of [agent, other]) await each.call('closeDiff');
    await agent.call('debug_stop', { all: true, clear_breakpoints: true });
    await window.run(async (vscode) => {
      for (const terminal of vscode.window.terminals) terminal.dispose();
      await vscode.workspace.saveAll();
      await vscode.commands.executeCommand('workbench.action.closeAllEditors');
      await vscode.commands.executeCommand('workbench.action.closePanel');
      await vscode.commands.executeCommand('workbench.view.explorer');
      await vscode.commands.executeCommand('notifications.clearAll');
    });
    await person.closeAFile();
    await person.sitInFile('notes.txt', { line: 80, column: 10 });
    await seats[seat]();
  }

  before(async () => {
    const files = Object.assign({}, ...Object.keys(seats).map(filesIn));
    editor = await Editor.start({
      extensions: PROVIDERS,
      fixtures: ['mocha', 'chat-tools', 'asking-tool'],
      settings: { 'vscode-mcp.shareTerminals': 'always', 'chat.disableAIFeatures': false },
      webviews: true,
    });
    const theirs = { 'notes.txt': NOTES, [CLOSED_FILE]: '' };
    window = await editor.open(scratch({ ...files, ...SHARED_FILES, ...theirs }, 'shop'));
    [agent, other] = [await window.connect(), await window.connect({ name: 'other' })];
    person = new Owner(window);
    await window.run(
      (vscode, file) => {
        const location = new vscode.Location(vscode.Uri.file(file), new vscode.Position(89, 0));
        vscode.debug.addBreakpoints([new vscode.SourceBreakpoint(location)]);
      },
      path.join(window.folder, 'notes.txt'),
    );
  });
  after(() => editor?.stop());

  function describeSeat(seat) {
    describe(`in a ${seat}, keeps their keys and their place while an agent`, () => {
      let isSeated = false;

      for (const [name, { steps, options, prepare, meanwhile, check }] of Object.entries(
        scenesIn(seat),
      )) {
        it(name, async () => {
          if (!isSeated) await sit(seat);
          // One tool that takes the keyboard must not fail all the others.
          isSeated = false;
          await prepare?.(window);
          await person.typeThrough(async () => {
            for (const [tool, input, result] of steps) {
              const [text] = await Promise.all([call(agent, tool, input), meanwhile?.(window)]);
              assert.match(text, result);
              assert.equal(text.startsWith('Error: '), result.source.startsWith('^Error'), text);
            }
          }, options);
          await check?.(window);
          await person.assertReopensTheirFile();
          isSeated = true;
        });
      }
    });
  }

  describeSeat('file');
  slow(() => ['terminal', 'proposal', 'filter'].forEach(describeSeat));

  afterEach(async function () {
    const { state, title, parent } = this.currentTest;
    if (state === 'failed')
      await window.screenshot(`person-${parent.title.split(/\W/)[2]}-${title}`);
  });

  it('has a step for every tool, listed or not', async () => {
    const offered = (await agent.text('find_tools')).split('\n');
    const called = Object.values(scenesIn('')).flatMap(({ steps }) => steps.map(([tool]) => tool));
    const missing = [...offered, ...(await agent.toolNames())].filter((it) => !called.includes(it));
    assert.deepEqual([...new Set(missing)], [], 'Add a step for these to scenes.ts');
  });
});
