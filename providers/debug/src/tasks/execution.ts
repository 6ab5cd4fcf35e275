import type { Disposable } from '@vscode-mcp/api';
import { deferred, Emitter, TIMED_OUT, until, within } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { TASK_START_MS, WATCHER_NOTICE_MS } from '../delays';
import { prepareTaskTerminal, quietCopy, runUntilReady } from '../internals/task-start';
import { InlineProblems } from './inline-problems';
import { buildPatterns, matcherNames, type BuildPatterns, type Contributions } from './matchers';
import { TaskOutput } from './output';
import type { PlannedTask } from './planned-task';
import { taskKey } from './task-list';

const ANY_LINE = 'any line';

/** One run of one task, followed from the editor's events. */
export class TaskExecution implements Disposable {
  /** It was running already, and no agent started it. */
  readonly isForeign: boolean;
  readonly output = new TaskOutput();
  readonly patterns: BuildPatterns;
  readonly problems: InlineProblems;
  state: 'waiting' | 'running' | 'ready' | 'ended' = 'waiting';
  exitCode?: number;
  /** How often a watcher has begun to build again. */
  rebuildCount = 0;
  private isCopy = false;
  private handle?: vscode.TaskExecution;
  private readonly listeners: Disposable;
  private readonly start = deferred();
  private settlement = deferred();
  private readonly builds = new Emitter();
  private readonly known = contributions();
  private readonly end = deferred();
  readonly started = this.start.promise;
  readonly ended = this.end.promise;

  constructor(readonly planned: PlannedTask) {
    const isThis = ({ task }: vscode.TaskExecution): boolean => taskKey(task) === planned.key;
    const isBackground = planned.task!.isBackground;
    this.patterns = buildPatterns(isBackground ? planned.matchers : [], this.known);
    this.problems = new InlineProblems(planned, this.known);
    this.handle = vscode.tasks.taskExecutions.find(isThis);
    this.isForeign = this.handle !== undefined;
    this.listeners = vscode.Disposable.from(
      this.output,
      this.output.onLine(({ line, isWhole }) => this.read(line, isWhole)),
      vscode.tasks.onDidStartTask(({ execution }) => isThis(execution) && this.begin(execution)),
      vscode.tasks.onDidStartTaskProcess(({ execution, processId }) => {
        if (!isThis(execution)) return;
        this.output.follow(processId);
        if (isBackground && this.patterns.ends.length === 0) this.becomeReady();
      }),
      vscode.tasks.onDidEndTaskProcess(({ execution, exitCode }) => {
        if (isThis(execution)) this.exitCode = exitCode;
      }),
      vscode.tasks.onDidEndTask(({ execution }) => {
        if (!isThis(execution)) return;
        const isEndMarked = this.isCopy && this.exitCode !== undefined;
        void this.output.drain(isEndMarked).finally(() => this.dispose());
      }),
    );
    if (!this.handle) return;
    this.output.dispose();
    this.begin(this.handle);
    if (isBackground) this.becomeReady();
  }

  /** It has ended, or it is a background task whose latest build has. */
  get settled(): Promise<void> {
    return this.settlement.promise;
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
    const matchers = matcherNames(this.planned.matchers, this.known);
    this.isCopy = !isOpaque && !dependencies;
    if (isOpaque) void this.runUntilReady();
    else if (dependencies) await vscode.tasks.executeTask(task);
    else await vscode.tasks.executeTask(quietCopy(task, { key: this.planned.key, matchers }));
    const pending = [this, ...(dependencies ?? []).filter((each) => !each.hasStarted)];
    const anyStart = Promise.race([this.ended, ...pending.map(({ started }) => started)]);
    const waitsForOthers = dependencies?.some(({ state }) => state === 'running');
    if ((await within(anyStart, TASK_START_MS)) === TIMED_OUT && !waitsForOthers) this.dispose();
  }

  /** A watcher that looks idle may not yet have noticed the file that was just written. */
  async awaitNextBuild(): Promise<void> {
    if (this.state !== 'ready' || this.isForeign || this.patterns.begins.length === 0) return;
    const before = this.rebuildCount;
    await until(this.builds.event, () => this.rebuildCount > before, WATCHER_NOTICE_MS);
  }

  terminate(): void {
    if (!this.isForeign && this.state !== 'ended') this.handle?.terminate();
  }

  dispose(): void {
    if (this.state !== 'ended' && this.output.isCaptured) this.problems.publish();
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

  private read(line: string, isWhole: boolean): void {
    const { begins, ends } = this.patterns;
    // A pattern such as `.` takes every line for a beginning, also one that follows the last build.
    const begun = begins.some((it) => it.test(line) && !it.test(ANY_LINE));
    if (isWhole && begun && this.state === 'ready' && ends.length > 0) this.beginBuild();
    if (isWhole) this.problems.take(line);
    if (!ends.some((it) => it.test(line))) return;
    if (isWhole) this.problems.endBuild();
    this.becomeReady();
  }

  private beginBuild(): void {
    this.state = 'running';
    this.settlement = deferred();
    this.problems.beginBuild();
    this.rebuildCount++;
    this.builds.fire();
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

function contributions(): Contributions {
  const all = (key: string): Contributions['matchers'] =>
    vscode.extensions.all.flatMap(({ packageJSON }) => packageJSON.contributes?.[key] ?? []);
  return { matchers: all('problemMatchers'), patterns: all('problemPatterns') };
}
