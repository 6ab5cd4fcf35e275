import type { Disposable } from '@vscode-mcp/api';
import { childEnvironment, ProcessTree } from '@vscode-mcp/kit';
import type { IPty } from 'node-pty';
import type { Size } from '../output/emulator';
import type { Engine, EngineListener, Launch } from './engine';
import type { Pty } from './load-pty';

/* eslint-disable no-control-regex */
/** We answer queries ourselves, watched or not, so the tab's answers would come twice. */
const ANSWER =
  /\x1b\[[?>]?[\d;]*(?:[Rcn]|\$y)|\x1b(?:\]1[01];|P[01]\$r)[^\x07\x1b]*(?:\x07|\x1b\\)/g;
const KEY = /\x1b(?:\[[\d;]*[~A-Z]|O.)?|[^]/gu;
/* eslint-enable no-control-regex */
const MAX_LINE_CHARS = 1000;

/** Where the person watches and types. */
export interface View extends Disposable {
  show(text: string): void;
}

export interface ViewListener {
  typed(text: string): void;
  resized(size: Size): void;
  closed(): void;
}

/** A shell on a pty of our own. */
export class PtyEngine implements Engine {
  readonly integrated = false;
  private readonly tree = new ProcessTree();
  private readonly process: IPty;
  private readonly view: View;
  private hasExited = false;
  /** Roughly what the person has typed since Enter, to say what a busy terminal runs. */
  private line = '';

  constructor(
    { path, args, cwd, env }: Launch,
    private readonly listener: EngineListener,
    pty: Pty,
    openView: (listener: ViewListener) => View,
  ) {
    this.process = pty.spawn(path, [...args], {
      name: env.TERM ?? 'xterm-256color',
      cols: 120,
      rows: 30,
      cwd,
      env: childEnvironment({ COLORTERM: 'truecolor', ...env, ...this.tree.env }),
    });
    this.tree.attach(this.process.pid);
    this.view = openView({
      typed: (text) => this.onTyped(text.replace(ANSWER, '')),
      resized: (size) => this.resize(size),
      closed: () => listener.closed(undefined),
    });
    this.process.onData((text) => {
      this.view.show(text);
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

  write(text: string): void {
    if (!this.hasExited) this.process.write(text);
  }

  dispose(): void {
    this.view.dispose();
    void this.tree.kill();
    // An interactive shell ignores the tree's SIGTERM, but not a hang-up.
    if (!this.hasExited) this.process.kill();
  }

  private resize(size: Size): void {
    if (this.hasExited || size.columns < 2 || size.rows < 1) return;
    this.process.resize(size.columns, size.rows);
    this.listener.resized(size);
  }

  private onTyped(text: string): void {
    for (const [key] of text.matchAll(KEY)) {
      if (key === '\r') this.listener.entered(this.line || '(a line from the history)');
      if ('\r\x03\x15'.includes(key)) this.line = '';
      else if (key === '\x7f') this.line = this.line.slice(0, -1);
      else if (key >= ' ' && this.line.length < MAX_LINE_CHARS) this.line += key;
    }
    this.write(text);
  }
}
