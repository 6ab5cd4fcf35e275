import type { Disposable } from '@vscode-mcp/api';
import { deferred, TIMED_OUT, within } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { TASK_START_MS } from '../delays';
import { prepareTaskTerminal, quietCopy, runUntilReady } from '../internals/task-start';
import { readyPatterns } from './matchers';
import { TaskOutput } from './output';
import type { PlannedTask } from './planned-task';
import { taskKey } from './task-list';

/** One run of one task, followed from the editor's events. */
export class TaskExecution implements Disposable {
  /** It was running already, and no agent started it. */
  readonly isForeign: boolean;
  readonly output = new TaskOutput();
  readonly patterns: readonly RegExp[];
  state: 'waiting' | 'running' | 'ready' | 'ended' = 'waiting';
  exitCode?: number;
  private handle?: vscode.TaskExecution;
  private readonly listeners: Disposable;
  private readonly start = deferred();
  private readonly settlement = deferred();
  private readonly end = deferred();
  readonly started = this.start.promise;
  /** It has ended, or it is a background task and is ready. */
  readonly settled = this.settlement.promise;
  readonly ended = this.end.promise;

  constructor(readonly planned: PlannedTask) {
    const isThis = ({ task }: vscode.TaskExecution): boolean => taskKey(task) === planned.key;
    const isBackground = planned.task!.isBackground;
    this.patterns = isBackground ? readyPatterns(planned.matchers, namedMatchers()) : [];
    this.handle = vscode.tasks.taskExecutions.find(isThis);
    this.isForeign = this.handle !== undefined;
    this.listeners = vscode.Disposable.from(
      this.output,
      this.output.onLine((line) => this.patterns.some((it) => it.test(line)) && this.becomeReady()),
      vscode.tasks.onDidStartTask(({ execution }) => isThis(execution) && this.begin(execution)),
      vscode.tasks.onDidStartTaskProcess(({ execution, processId }) => {
        if (!isThis(execution)) return;
        this.output.follow(processId);
        if (isBackground && this.patterns.length === 0) this.becomeReady();
      }),
      vscode.tasks.onDidEndTaskProcess(({ execution, exitCode }) => {
        if (isThis(execution)) this.exitCode = exitCode;
      }),
      vscode.tasks.onDidEndTask(({ execution }) => {
        if (isThis(execution)) void this.output.drain().then(() => this.dispose());
      }),
    );
    if (!this.handle) return;
    this.output.dispose();
    this.begin(this.handle);
    if (isBackground) this.becomeReady();
  }

  get hasStarted(): boolean {
    return this.handle !== undefined;
  }

  get hasFailed(): boolean {
    return this.state === 'ended' && this.exitCode !== 0;
  }

  /**
   * Hands it to the editor, and waits until that has started it or one of these.
   * @param dependencies Given where the editor is to run the original, and so runs them too.
   */
  async launch(dependencies?: readonly TaskExecution[]): Promise<void> {
    const task = this.planned.task!;
    const isOpaque = task.isBackground && task.execution instanceof vscode.CustomExecution;
    await prepareTaskTerminal(task);
    if (isOpaque) void this.runUntilReady();
    else await vscode.tasks.executeTask(dependencies ? task : quietCopy(task, this.planned));
    const pending = [this, ...(dependencies ?? []).filter((each) => !each.hasStarted)];
    const anyStart = Promise.race([this.ended, ...pending.map(({ started }) => started)]);
    const waitsForOthers = dependencies?.some(({ state }) => state === 'running');
    if ((await within(anyStart, TASK_START_MS)) === TIMED_OUT && !waitsForOthers) this.dispose();
  }

  terminate(): void {
    if (!this.isForeign && this.state !== 'ended') this.handle?.terminate();
  }

  dispose(): void {
    this.state = 'ended';
    this.listeners.dispose();
    this.settlement.resolve();
    this.end.resolve();
  }

  private begin(handle: vscode.TaskExecution): void {
    this.handle = handle;
    if (this.state === 'waiting') this.state = 'running';
    this.start.resolve();
  }

  private becomeReady(): void {
    if (this.state === 'ended') return;
    this.state = 'ready';
    this.settlement.resolve();
  }

  private async runUntilReady(): Promise<void> {
    await runUntilReady(this.planned, () => this.becomeReady());
    if (this.state !== 'ready') this.dispose();
  }
}

function namedMatchers(): unknown[] {
  return vscode.extensions.all.flatMap(
    ({ packageJSON }) => packageJSON.contributes?.problemMatchers ?? [],
  );
}
