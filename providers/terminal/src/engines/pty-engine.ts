import type { Disposable } from '@vscode-mcp/api';
import { ProcessTree } from '@vscode-mcp/base';
import type { IPty } from 'node-pty';
import type { Size } from '../output/emulator';
import { environmentWith } from '../shells/variables';
import { treeVariableOf, type Engine, type EngineListener, type Launch } from './engine';
import type { Pty } from './load-pty';

/* eslint-disable no-control-regex */
/** We answer queries ourselves, watched or not, so the tab's answers would come twice. */
const ANSWER =
  /\x1b\[[?>]?[\d;]*(?:[Rcn]|\$y)|\x1b(?:\]1[01];|P[01]\$r)[^\x07\x1b]*(?:\x07|\x1b\\)/g;
const KEY = /\x1b(?:\[[\d;]*[~A-Z]|O.)?|[^]/gu;
/* eslint-enable no-control-regex */
const MAX_LINE_CHARS = 1000;

/** Where the person watches and types. */
export interface PtyView extends Disposable {
  readonly tab: Engine['tab'];
  show(text: string): void;
  showWaiting(isWaiting: boolean): void;
}

export interface PtyViewListener {
  typed(text: string): void;
  resized(size: Size): void;
  closed(): void;
}

/** A shell on a pty of our own. */
export class PtyEngine implements Engine {
  readonly integrated = false;
  private readonly tree = new ProcessTree();
  readonly mark = treeVariableOf(this.tree);
  private readonly process: IPty;
  private readonly view: PtyView;
  private isAttached = false;
  private hasExited = false;
  /** Roughly what the person has typed since Enter, to say what a busy terminal runs. */
  private line = '';

  constructor(
    { path, args, cwd, env }: Launch,
    private readonly listener: EngineListener,
    pty: Pty,
    openView: (listener: PtyViewListener) => PtyView,
  ) {
    this.process = pty.spawn(path, [...args], {
      name: env.TERM ?? 'xterm-256color',
      cols: 120,
      rows: 30,
      cwd,
      env: environmentWith({ COLORTERM: 'truecolor', ...env, ...this.tree.env }),
    });
    this.attach();
    this.view = openView({
      typed: (text) => this.onTyped(text.replace(ANSWER, '')),
      resized: (size) => this.resize(size),
      closed: () => listener.closed(undefined),
    });
    this.process.onData((text) => {
      this.attach();
      this.view.show(text);
      listener.data(text);
    });
    this.process.onExit(({ exitCode, signal }) => {
      this.hasExited = true;
      this.tree.detach();
      listener.closed(signal ? 128 + signal : exitCode);
    });
  }

  get tab(): Engine['tab'] {
    return this.view.tab;
  }

  get pid(): number {
    return this.process.pid;
  }

  write(text: string): void {
    if (!this.hasExited) this.process.write(text);
  }

  showWaiting(isWaiting: boolean): void {
    this.view.showWaiting(isWaiting);
  }

  dispose(): void {
    this.view.dispose();
    void this.tree.kill();
    // An interactive shell ignores the tree's SIGTERM, but not a hang-up. On Windows the tree's
    // kill is final, and node-pty's could hit the pid seconds later, when another process has it.
    const isKilled = process.platform === 'win32' && this.isAttached;
    if (!this.hasExited && !isKilled) this.process.kill();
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
