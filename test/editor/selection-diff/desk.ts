import { deferred } from '@vscode-mcp/base';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ANSWER_GUARD_MS } from '../../../providers/selection-diff/src/delays';
import { Doors } from '../../rig/doors';
import { Editor } from '../../rig/editor';
import { scratch, until } from '../../rig/support';

export const GREET = "export function greet(name: string) {\n  return 'Hello, ' + name;\n}\n";
export const PROPOSAL =
  'export function greet(name: string): string {\n  return `Hello, ${name}!`;\n}\n';

const FILES = {
  'src/greet.ts': GREET,
  'lines.txt': 'one\ntwo\nthree\nfour\n',
  'data.json': '{}\n',
  'huge.txt': 'a line of a huge file\n'.repeat(20_000),
  'sums.ipynb': JSON.stringify({
    nbformat: 4,
    nbformat_minor: 4,
    metadata: {},
    cells: ['a = 1', 'b = 2'].map((source) => ({
      cell_type: 'code',
      metadata: {},
      outputs: [],
      source,
    })),
  }),
  '.env': 'SECRET=hunter2\n',
};

/** A window, and what a person does in it. */
export class Desk {
  editor;
  window;
  page;
  agent;
  folder;

  async start({ settings = {}, extensions = [] } = {}) {
    this.folder = scratch(FILES);
    this.editor = await Editor.start({
      extensions: ['selection-diff', ...extensions],
      settings,
      webviews: true,
    });
    this.window = await this.editor.open(this.folder);
    this.page = this.window.page;
    this.agent = await this.window.connect();
    await until('the tools', async () => (await this.agent.toolNames()).includes('openDiff'));
  }

  /** Clients of the hub and of a bridge, both routed to `window`. The caller closes them. */
  async connectThroughMesh({ record, folder } = this.window) {
    const doors = new Doors(this.editor.stateFolder, this.editor.hubPort);
    const query = `?session_id=${encodeURIComponent(record.sessionId)}`;
    const hub = await until('the hub', async () => doors.hubAgent({ query }).catch(() => false));
    return [hub, await doors.bridge({ cwd: folder })];
  }

  path(name) {
    return path.join(this.folder, name);
  }

  /** Each file's bytes and modification time. */
  disk() {
    return fs
      .readdirSync(this.folder, { recursive: true })
      .map((name) => [name, fs.statSync(this.path(name))])
      .filter(([, stats]) => stats.isFile())
      .map(([name, { mtimeMs }]) => [name, mtimeMs, fs.readFileSync(this.path(name), 'latin1')]);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Opens a file with the keyboard in it. Each range is `[line, column, line, column]`, from 0. */
  async select(name, ...ranges) {
    await this.window.run(
      async (vscode, { file, ranges }) => {
        const editor = await vscode.window.showTextDocument(vscode.Uri.file(file), {
          preview: false,
        });
        editor.selections = ranges.map((range) => new vscode.Selection(...range));
        await vscode.commands.executeCommand('noop');
      },
      { file: this.path(name), ranges: ranges.length > 0 ? ranges : [[0, 0, 0, 0]] },
    );
  }

  /** Opens a terminal with the keyboard in it. `options` are the editor's `TerminalOptions`. */
  async terminal(options = {}) {
    await this.window.run(async (vscode, options) => {
      const terminal = vscode.window.createTerminal(options);
      // A window's first terminal loads its screen late, and cannot take the keyboard before.
      await terminal.processId;
      terminal.show();
    }, options);
    await this.focusIn('terminal');
  }

  /** Calls `openDiff`, and waits until the diff is drawn. */
  async propose(args = {}, { agent = this.agent, signal = undefined } = {}) {
    const input = { filePath: 'src/greet.ts', newContent: PROPOSAL, ...args };
    const { promise: shown, resolve: onprogress } = deferred();
    const result = agent.call('openDiff', input, { onprogress, signal });
    await Promise.race([shown, result.then(({ text }) => assert.fail(`Ended early: ${text}`))]);
    return { result, answer: result.then(({ structuredContent }) => structuredContent, String) };
  }

  /** The text area of the diff's right side. */
  get proposal() {
    return this.page.locator('.monaco-diff-editor .editor.modified > .monaco-editor');
  }

  async clickProposal() {
    await this.proposal.click({ position: { x: 200, y: 200 } });
    await this.focusIn('diff');
  }

  click(button) {
    return this.page.locator(`.editor-actions [aria-label^="${button} Proposal"]`).click();
  }

  /** Gives a proposal that has taken another's place the time after which it can be answered. */
  async read(title) {
    await this.page.locator('.tab.active', { hasText: title }).waitFor();
    await sleep(2 * ANSWER_GUARD_MS);
  }

  tab(text) {
    return this.page.locator('.tab', { hasText: text });
  }

  diffTabs() {
    return this.window.run((vscode) =>
      vscode.window.tabGroups.all
        .flatMap((group) => group.tabs)
        .filter((tab) => tab.input instanceof vscode.TabInputTextDiff)
        .map(({ label, isDirty, isActive }) => ({ label, isDirty, isActive })),
    );
  }

  noDiffs() {
    return until('the diffs to close', async () => (await this.diffTabs()).length === 0);
  }

  focus() {
    return this.page.evaluate(() => {
      const places = {
        '.xterm': 'terminal',
        '.monaco-diff-editor': 'diff',
        '.monaco-editor': 'editor',
      };
      return Object.entries(places).find(([css]) => document.activeElement.closest(css))?.[1];
    });
  }

  focusIn(place) {
    return until(`the keyboard in the ${place}`, async () => (await this.focus()) === place);
  }

  async clear() {
    // A tooltip under a resting pointer would take the next Escape, and so would a notification.
    await this.page.mouse.move(0, 0);
    await this.agent.call('closeDiff');
    await this.window.run(async (vscode) => {
      // A closed proposal's document can outlast its tab.
      const isUnsaved = ({ isDirty, uri }) => isDirty && uri.scheme !== 'vscode-mcp-diff';
      for (const document of vscode.workspace.textDocuments.filter(isUnsaved)) {
        await vscode.window.showTextDocument(document);
        await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
      }
      for (const terminal of vscode.window.terminals) terminal.dispose();
      await vscode.commands.executeCommand('workbench.action.closeAllEditors');
      await vscode.commands.executeCommand('workbench.action.closePanel');
      await vscode.commands.executeCommand('notifications.clearAll');
    });
  }
}

/** Waits until the last context that an agent was sent has this selected text, or none. */
export function hears(agent, text) {
  return until(`the selection ${JSON.stringify(text)}`, () => {
    const params = agent.received('ide/contextUpdate').at(-1)?.params;
    return params && (params.selection?.text ?? null) === text && params;
  });
}
