import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratch, until } from './support';

const KEY_GAP_MS = 25;
/** Far less than what any tool takes for a pause in the typing. */
const LONGEST_GAP_MS = 200;
const KEYS_BEFORE = 3;
/** What a tool sets off can come after its result. */
const KEYS_AFTER = 10;
const ARRIVAL_MS = 10_000;
const PROPOSAL = '.monaco-diff-editor .editor.modified > .monaco-editor';

/** Where the person aims their keys. */
interface Seat {
  /** All that it holds, and the offset at which the next key belongs. */
  read(): Promise<{ text: string; offset: number }>;
  /** Takes the last keys back, so that the place can be compared with what it was. */
  erase?(count: number): Promise<void>;
}

/**
 * Someone who works in a window, through real key events, while agents call tools.
 *
 *     const person = new Person(window);
 *     await person.sitInFile('notes.txt', { line: 80 });
 *     const result = await person.typeThrough(() => agent.text('debug_start', { program }));
 */
export class Person {
  private seat: Seat;
  private keyCount = 0;

  constructor(private readonly window) {}

  /** Opens a file with the keyboard in it, and leaves it unsaved. `line` and `column` count from 1. */
  async sitInFile(name, { line = 1, column = 1 } = {}) {
    const uri = await this.window.run(
      async (vscode, { file, line, column }) => {
        const selection = new vscode.Range(line - 1, column - 1, line - 1, column - 1);
        const options = { preview: false, selection, viewColumn: 1 };
        const { document } = await vscode.window.showTextDocument(vscode.Uri.file(file), options);
        return document.uri.toString();
      },
      { file: path.resolve(this.window.folder, name), line, column },
    );
    await this.sit('editor', this.editorSeat(uri));
  }

  /** Clicks into the editable proposal that is in view. */
  async sitInProposal() {
    await this.window.page.locator(PROPOSAL).click({ position: { x: 200, y: 200 } });
    const uri = await until('the proposal to be the active editor', () =>
      this.window.run((vscode) => {
        const uri = vscode.window.activeTextEditor?.document.uri;
        return uri?.scheme === 'vscode-mcp-diff' && uri.toString();
      }),
    );
    await this.sit('proposal', this.editorSeat(uri));
  }

  /**
   * Puts the keyboard in a terminal whose program notes each key: a new one of the person's own,
   * or one that `start(command)` runs the program in and returns the name of.
   */
  async sitInTerminal(start = undefined) {
    const file = path.join(scratch(), 'keys');
    const command = `stty -icanon; cat > '${file}'`;
    // Another terminal may have the keyboard, which must not pass for this one.
    await this.window.page.evaluate(() => (document.activeElement as HTMLElement).blur());
    await this.window.run(
      (vscode, { name, command }) => {
        const options = { name: 'mine', shellPath: '/bin/sh', shellArgs: ['-c', command] };
        const found = vscode.window.terminals.find((each) => name && each.name.includes(name));
        (name ? found : vscode.window.createTerminal(options)).show();
      },
      { name: await start?.(command), command },
    );
    await until('the program that notes the keys', () => fs.existsSync(file));
    await this.sit('terminal', {
      async read() {
        const text = fs.readFileSync(file, 'utf8');
        return { text, offset: text.length };
      },
    });
  }

  /**
   * Types without a break from before `action` until after it, and gives its result. Fails unless
   * every key arrived where it was aimed, and the person's place is as it was.
   * @param options.mayAdd Those of `tabs` and `breakpoints` that the action is meant to add to.
   * @param options.maySave The action is meant to save the person's files.
   * @param options.pauseAfterMs For a tool that waits for a pause in the typing: the person stops
   * this long into the action, and goes on when it has ended.
   */
  async typeThrough(action, { mayAdd = [], maySave = false, pauseAfterMs = Infinity } = {}) {
    const before = await this.place();
    const start = await this.seat.read();
    let typed = await this.type(KEYS_BEFORE);
    const pauseAt = Date.now() + pauseAfterMs;
    let isOver = false;
    const result = Promise.resolve().then(action);
    const over = Promise.allSettled([result]).then(() => (isOver = true));
    while (!isOver && Date.now() < pauseAt) typed += await this.type(1);
    await over;
    typed += await this.type(KEYS_AFTER);

    await this.expect(start, typed);
    await this.seat.erase?.(typed.length);
    const after = await this.place();
    for (const list of mayAdd) {
      after[list] = before[list].filter((item) => after[list].includes(item));
    }
    if (maySave) after.unsaved = before.unsaved;
    assert.deepEqual(after, before);
    return result;
  }

  /** Where the keyboard is, and all that the person would miss if it changed. */
  async place() {
    const place = await this.window.run(async (vscode) => {
      // After a round trip, every earlier key is known to the extension host.
      await vscode.commands.executeCommand('noop');
      const { window, workspace, debug } = vscode;
      const name = (uri) => (uri.scheme === 'file' ? workspace.asRelativePath(uri) : uri.path);
      const point = ({ line, character }) => `${line + 1}:${character + 1}`;
      const editor = window.activeTextEditor;
      return {
        activeTab: window.tabGroups.activeTabGroup.activeTab?.label,
        selections: editor?.selections.map((it) => `${point(it.anchor)}-${point(it.active)}`),
        topLine: editor && editor.visibleRanges[0]?.start.line + 1,
        tabs: window.tabGroups.all.flatMap(({ tabs, viewColumn }) =>
          tabs.map(({ label }) => `${viewColumn}: ${label}`),
        ),
        breakpoints: debug.breakpoints
          .map(({ location, functionName, enabled, condition }) => {
            const where = functionName ?? `${name(location.uri)}:${location.range.start.line + 1}`;
            return `${where}${condition ? ` if ${condition}` : ''}${enabled ? '' : ' (off)'}`;
          })
          .sort(),
        unsaved: Object.fromEntries(
          workspace.textDocuments
            .filter(({ isDirty, uri }) => isDirty && uri.scheme !== 'vscode-mcp-diff')
            .map((document) => [name(document.uri), document.getText()]),
        ),
      };
    });
    return { keyboard: await this.keyboard(), ...place };
  }

  /** `editor`, `proposal`, `terminal`, or the element that has the keyboard. */
  keyboard() {
    return this.window.page.evaluate(() => {
      const { activeElement } = document;
      const places = {
        '.xterm': 'terminal',
        '.monaco-diff-editor': 'proposal',
        '.editor-instance .monaco-editor': 'editor',
      };
      const place = Object.entries(places).find(([css]) => activeElement.closest(css));
      return place?.[1] ?? `${activeElement.tagName}.${activeElement.className}`;
    });
  }

  private async sit(kind, seat: Seat) {
    await until(`the keyboard in the ${kind}`, async () => (await this.keyboard()) === kind);
    this.seat = seat;
    await this.expect(await seat.read(), await this.type(1));
  }

  /** Digits and spaces, which bring up no suggestions. They count, so that a gap shows. */
  private async type(count) {
    let typed = '';
    while (typed.length < count) {
      const key = '0123456789 '[this.keyCount++ % 11];
      await this.window.page.keyboard.type(key);
      typed += key;
      // A browser serves keys first, so on a slow machine they would starve all its other work.
      const idle = this.window.page.evaluate(
        (timeout) => new Promise((resolve) => requestIdleCallback(resolve, { timeout })),
        LONGEST_GAP_MS,
      );
      await Promise.all([idle, sleep(KEY_GAP_MS)]);
    }
    return typed;
  }

  private async expect({ text, offset }, typed) {
    const wanted = text.slice(0, offset) + typed + text.slice(offset);
    const deadline = Date.now() + ARRIVAL_MS;
    let now = await this.seat.read();
    for (; now.text !== wanted && Date.now() < deadline; now = await this.seat.read())
      await sleep(20);
    if (now.text === wanted) return;
    const arrived = now.text.slice(offset, Math.max(now.text.length - text.length, 0) + offset);
    const { keyboard, activeTab, unsaved } = await this.place();
    assert.fail(
      `The person typed "${typed}", and "${arrived}" is where they aimed it. The keyboard is now ` +
        `in: ${keyboard}. Active tab: ${activeTab}. Unsaved: ${Object.keys(unsaved).join(', ')}.`,
    );
  }

  private editorSeat(uri): Seat {
    return {
      read: () =>
        this.window.run(async (vscode, uri) => {
          await vscode.commands.executeCommand('noop');
          const isOurs = (document) => document.uri.toString() === uri;
          const document = vscode.workspace.textDocuments.find(isOurs);
          const editor = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors].find(
            (each) => each && isOurs(each.document),
          );
          const offset = editor ? document.offsetAt(editor.selection.active) : 0;
          return { text: document?.getText() ?? '', offset };
        }, uri),
      erase: (count) =>
        this.window.run(
          async (vscode, { uri, count }) => {
            const editor = vscode.window.activeTextEditor;
            if (editor?.document.uri.toString() !== uri) return;
            const { document, selection } = editor;
            const from = document.positionAt(document.offsetAt(selection.active) - count);
            await editor.edit((edit) => edit.delete(new vscode.Range(from, selection.active)));
          },
          { uri, count },
        ),
    };
  }
}
