import {
  deferred,
  DisposableStore,
  ProcessTree,
  TIMED_OUT,
  SerialQueue,
  within,
} from '@vscode-mcp/base';
import { readAtOnce } from '@vscode-mcp/editor-kit';
import { execFile } from 'node:child_process';
import { setImmediate as nextTurn, setTimeout as elapse } from 'node:timers/promises';
import * as vscode from 'vscode';
import { PRINT_MS } from '../delays';
import { OWN_SUFFIX, REOPEN, waitingSign } from '../internals/editor-sequences';
import { LAUNCH_MS } from '../internals/launch-time';
import { bytesWritten } from '../process/foreground';
import { treeVariableOf, type Engine, type EngineListener, type Launch } from './engine';
import { closeTab, openTab } from './tab';

const SLICE_CHARS = 32_768;
/** The editor keeps all of an execution's data in memory until the next one starts. */
const MAX_EXECUTION_CHARS = 2_000_000;
/** Less than this, written with none of it arriving, is no reason to disturb the stream. */
const BACKLOG_BYTES = 256;
const WITH_TERMINAL = `tty=/proc/$1/fd/0
[ -e "$tty" ] || tty=/dev/$(ps -o tty= -p "$1" | tr -d ' ')
[ -c "$tty" ] &&`;

/** A terminal of the editor's own, read through its shell integration. */
export class IntegrationEngine extends DisposableStore implements Engine {
  readonly integrated = true;
  pid: number | undefined;
  readonly launched: Promise<void>;
  readonly mark: string;
  private readonly activation = deferred();
  /** Resolves once the shell has loaded the editor's integration. */
  readonly activated = this.activation.promise;
  readonly tab: vscode.Terminal;
  /** Keeps the executions' data, and the events between them, in order. */
  private queue = Promise.resolve();
  private isOpen = false;
  private executionChars = 0;
  private deliveredSlices = 0;
  private hasReceived = false;
  /** What the shell's processes had written when data last arrived, and at the last flush. */
  private writtenBefore = 0;
  private writtenAtFlush?: number;
  private reopened = deferred();
  private reopenedAt = -Infinity;
  private readonly signs = new SerialQueue();

  constructor(
    { name, path, args, cwd, env, panel }: Launch,
    private readonly listener: EngineListener,
    private readonly drainMs: () => number,
  ) {
    super();
    const tree = new ProcessTree();
    this.mark = treeVariableOf(tree);
    const options = { name, shellPath: path, shellArgs: [...args], cwd };
    this.tab = openTab({ ...options, env: { ...env, ...tree.env } }, panel);
    this.launched = Promise.resolve(this.tab.processId).then((pid) => {
      this.pid = pid;
      return elapse(LAUNCH_MS);
    });
    this.defer(() => {
      closeTab(this.tab);
      void tree.kill();
    });

    const on = <T extends { terminal: vscode.Terminal }>(
      event: vscode.Event<T>,
      handle: (value: T) => void,
    ): unknown => this.add(event((value) => value.terminal === this.tab && handle(value)));
    on(vscode.window.onDidChangeTerminalShellIntegration, () => this.activation.resolve());
    on(vscode.window.onDidStartTerminalShellExecution, ({ execution }) => this.read(execution));
    on(vscode.window.onDidEndTerminalShellExecution, (event) => this.onEnd(event));
    this.add(vscode.window.onDidCloseTerminal((tab) => tab === this.tab && this.onClose()));
  }

  /** Not `executeCommand`, which sends Ctrl+C or stalls when it misreads the prompt. */
  write(text: string): void {
    if (!this.isDisposed) this.tab.sendText(text, false);
  }

  // The editor passes on nothing while output keeps coming. Making it flush means writing among
  // the program's own bytes, which could split a character, so it is done only on evidence.
  async catchUp(urgency: 'now' | 'periodic'): Promise<boolean> {
    if (this.pid !== undefined && this.pid !== (await this.tab.processId)) {
      // Our shell has ended, and the editor has put another in its tab.
      this.listener.closed(undefined);
      return false;
    }
    if (!this.isOpen) return this.reopen();
    const written = await bytesWritten(this.pid);
    const growth = written === undefined ? Infinity : Math.abs(written - this.writtenBefore);
    const isStarved = !this.hasReceived && growth >= BACKLOG_BYTES;
    const mayHold = written === undefined || written !== this.writtenAtFlush;
    const isDue =
      this.executionChars >= MAX_EXECUTION_CHARS || (urgency === 'now' ? mayHold : isStarved);
    if (isDue || this.hasReceived) this.writtenBefore = written ?? 0;
    this.hasReceived = false;
    if (!isDue) return true;
    const isInStep = await this.reopen();
    if (isInStep) this.writtenAtFlush = written;
    return isInStep;
  }

  show(): void {
    this.tab.show();
  }

  /** No API renames a tab of the editor's own that is not in front. */
  showWaiting(isWaiting: boolean): void {
    void this.signs.take(() => this.print(waitingSign(isWaiting)));
  }

  async print(text: string): Promise<void> {
    await this.onTerminal('printf %s "$2" >"$tty"', text);
  }

  async readColumns(): Promise<number | undefined> {
    const [, columns] = (await this.onTerminal('stty size <"$tty"')).split(' ');
    return Number(columns) || undefined;
  }

  private get canPrint(): boolean {
    return !this.isDisposed && this.pid !== undefined && process.platform !== 'win32';
  }

  /** Gives the output of a script that has the shell's terminal as `$tty`, and `text` as `$2`. */
  private async onTerminal(script: string, text = ''): Promise<string> {
    if (!this.canPrint) return '';
    const args = ['-c', `${WITH_TERMINAL} ${script}`, 'sh', String(this.pid), text];
    return new Promise((resolve) =>
      execFile('/bin/sh', args, { timeout: PRINT_MS }, (_error, output) => resolve(output)),
    );
  }

  private async reopen(): Promise<boolean> {
    if (!this.canPrint) return true;
    const { promise } = this.reopened;
    this.reopenedAt = performance.now();
    void this.print(REOPEN);
    const answer = await within(promise, this.drainMs());
    // The flushed data follows the start of the new execution.
    await nextTurn();
    return answer !== TIMED_OUT;
  }

  private read(execution: vscode.TerminalShellExecution): void {
    const stream = readAtOnce(execution);
    const { value, isTrusted } = execution.commandLine;
    // The editor takes a half-typed line for the command of an execution that `reopen` starts.
    const line = isTrusted || performance.now() - this.reopenedAt > PRINT_MS ? value : '';
    this.isOpen = true;
    this.executionChars = 0;
    this.queue = this.queue.then(async () => {
      // The executions that only keep the stream open have no line.
      if (line) this.listener.entered(line);
      this.reopened.resolve();
      this.reopened = deferred();
      for await (const batch of stream) await this.deliver(batch);
    });
  }

  private async deliver(batch: string): Promise<void> {
    this.hasReceived = true;
    this.executionChars += batch.length;
    for (let start = 0; start < batch.length && !this.isDisposed;) {
      const isPair = batch.codePointAt(start + SLICE_CHARS - 1)! > 0xffff;
      const end = start + SLICE_CHARS + Number(isPair);
      this.listener.data(batch.slice(start, end));
      this.deliveredSlices++;
      start = end;
      if (start < batch.length) await nextTurn();
    }
  }

  private onEnd({ execution }: vscode.TerminalShellExecutionEndEvent): void {
    this.isOpen = false;
    // An execution that another one replaces has its end event just before that one's start.
    queueMicrotask(() => {
      if (this.isOpen || execution.commandLine.value.endsWith(OWN_SUFFIX)) return;
      this.queue = this.queue.then(() => this.listener.interrupted());
    });
  }

  private async onClose(): Promise<void> {
    // The last execution's stream never ends, but what it holds comes without a pause.
    for (let slices = -1; slices !== this.deliveredSlices; await nextTurn()) {
      slices = this.deliveredSlices;
    }
    const { code, reason } = this.tab.exitStatus ?? {};
    this.listener.closed(reason === vscode.TerminalExitReason.Process ? (code ?? 0) : undefined);
  }
}
