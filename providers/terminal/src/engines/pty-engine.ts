import { deferred, ProcessTree } from '@vscode-mcp/base';
import type { IPty } from 'node-pty';
import * as vscode from 'vscode';
import type { PanelState } from '../internals/panel-state';
import type { Size } from '../output/emulator';
import { environmentWith } from '../shells/variables';
import { treeVariableOf, type Engine, type EngineListener, type Launch } from './engine';
import { FloodLimiter } from './flood-limiter';
import type { Pty } from './load-pty';
import { closeTab, openTab } from './tab';

/* eslint-disable no-control-regex */
/** We answer queries ourselves, watched or not, so the tab's answers would come twice. */
const ANSWER =
  /\x1b\[[?>]?[\d;]*(?:[Rcn]|\$y)|\x1b(?:\]1[01];|P[01]\$r)[^\x07\x1b]*(?:\x07|\x1b\\)/g;
const KEY = /\x1b(?:\[[\d;]*[~A-Z]|O.)?|[^]/gu;
/* eslint-enable no-control-regex */
const MAX_LINE_CHARS = 1000;

/** A shell on a pty of our own, and the tab where the person watches and types. */
export class PtyEngine implements Engine {
  readonly integrated = false;
  private readonly tree = new ProcessTree();
  readonly mark = treeVariableOf(this.tree);
  private readonly process: IPty;
  tab: vscode.Terminal | undefined;
  private readonly output = new vscode.EventEmitter<string>();
  private readonly limiter = new FloodLimiter((text) => this.output.fire(text));
  private readonly title = new vscode.EventEmitter<string>();
  private readonly opened = deferred();
  private readonly closure: vscode.Disposable;
  private isAttached = false;
  private hasExited = false;
  private isWaiting = false;
  /** Roughly what the person has typed since Enter, to say what a busy terminal runs. */
  private line = '';

  constructor(
    private readonly launch: Launch,
    private readonly listener: EngineListener,
    pty: Pty,
  ) {
    const { path, args, cwd, env, panel } = launch;
    this.process = pty.spawn(path, [...args], {
      name: env.TERM ?? 'xterm-256color',
      cols: 120,
      rows: 30,
      cwd,
      env: environmentWith({ COLORTERM: 'truecolor', ...env, ...this.tree.env }),
    });
    this.attach();
    if (!panel.isFiltering) this.join(panel);
    // A tab that is closed as it opens never gets to the pseudoterminal's `close`.
    this.closure = vscode.window.onDidCloseTerminal(
      (tab) => tab === this.tab && listener.closed(undefined),
    );
    this.process.onData((text) => {
      this.attach();
      this.limiter.write(text);
      listener.data(text);
    });
    this.process.onExit(({ exitCode, signal }) => {
      this.hasExited = true;
      this.tree.detach();
      listener.closed(signal ? 128 + signal : exitCode);
    });
  }

  get pid(): number {
    return this.process.pid;
  }

  join(panel: PanelState): void {
    if (this.tab) return;
    this.tab = openTab({ name: this.launch.name, pty: this.pseudoterminal() }, panel);
    if (this.isWaiting) this.showWaiting(true);
  }

  show(): void {
    this.join({ isFree: false, isFiltering: false });
    this.tab!.show();
  }

  write(text: string): void {
    if (!this.hasExited) this.process.write(text);
  }

  print(text: string): void {
    this.limiter.write(text);
  }

  showWaiting(isWaiting: boolean): void {
    const { name } = this.launch;
    this.isWaiting = isWaiting;
    // A name that comes before the window has started the tab is lost, or overwritten.
    void this.tab?.processId.then(() =>
      this.title.fire(isWaiting ? `${name} (waits for input)` : name),
    );
  }

  dispose(): void {
    this.closure.dispose();
    this.limiter.dispose();
    // It does not listen for the end before it has opened the pseudoterminal.
    if (this.tab) closeTab(this.tab, this.opened.promise);
    this.title.dispose();
    this.output.dispose();
    void this.tree.kill();
    // An interactive shell ignores the tree's SIGTERM, but not a hang-up. On Windows the tree's
    // kill is final, and node-pty's could hit the pid seconds later, when another process has it.
    const isKilled = process.platform === 'win32' && this.isAttached;
    if (!this.hasExited && !isKilled) this.process.kill();
  }

  private pseudoterminal(): vscode.Pseudoterminal {
    const end = new vscode.EventEmitter<void>();
    return {
      onDidWrite: this.output.event,
      onDidChangeName: this.title.event,
      onDidClose: end.event,
      open: () => {
        this.limiter.open();
        this.opened.resolve();
      },
      close: () => {
        this.listener.closed(undefined);
        // The editor keeps a pseudoterminal, and with it all of our terminal, until it hears this.
        end.fire();
      },
      handleInput: (text) => this.onTyped(text.replace(ANSWER, '')),
      setDimensions: (size) => this.resize(size),
    };
  }

  /** On Windows the pid is 0 until the console has connected. */
  private attach(): void {
    if (this.isAttached || this.process.pid <= 0) return;
    this.isAttached = true;
    this.tree.attach(this.process.pid);
  }

  private resize(size: Size): void {
    if (this.hasExited || size.columns < 2 || size.rows < 1) return;
    try {
      this.process.resize(size.columns, size.rows);
    } catch {
      // The shell has ended, and its exit event is still on its way.
    }
    this.listener.resized(size);
  }

  private onTyped(text: string): void {
    if (text) this.listener.typed(text);
    for (const [key] of text.matchAll(KEY)) {
      if (key === '\r') this.listener.entered(this.line || '(a line from the history)');
      if ('\r\x03\x15'.includes(key)) this.line = '';
      else if (key === '\x7f') this.line = this.line.slice(0, -1);
      else if (key >= ' ' && this.line.length < MAX_LINE_CHARS) this.line += key;
    }
    this.write(text);
  }
}
