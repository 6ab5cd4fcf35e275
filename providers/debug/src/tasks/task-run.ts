import type { Call } from '@vscode-mcp/api';
import { TIMED_OUT, within } from '@vscode-mcp/base';
import type { UnsavedWork } from '../common/unsaved-work';
import { TaskExecution } from './execution';
import { stepsOf, type PlannedTask } from './planned-task';

/** One run of a task with all that it depends on. It goes on when a call stops waiting for it. */
export class TaskRun {
  /** In the order that they were begun. */
  readonly executions: TaskExecution[] = [];
  /** The person's files that the editor saved for it. */
  readonly saved = new Set<string>();
  readonly startedAt = Date.now();
  isOver = false;
  hasSucceeded = false;
  private readonly done: Promise<unknown>;
  private readonly own = new Set<TaskExecution>();
  private readonly results = new Map<PlannedTask, Promise<boolean>>();
  private waiters = 0;
  private isCancelled = false;

  /** @param running The window's executions that have not ended, by their task's key. */
  constructor(
    readonly planned: PlannedTask,
    private readonly running: Map<string, TaskExecution>,
    private readonly unsavedWork: UnsavedWork,
  ) {
    this.done = this.run(planned)
      .then((success) => (this.hasSucceeded = success))
      .finally(() => (this.isOver = true));
    // A call that waits hears of it.
    this.done.catch(() => undefined);
  }

  /** The cause, and not a task that was dropped because of it. */
  get failure(): TaskExecution | undefined {
    const failed = this.executions.filter(({ hasFailed }) => hasFailed);
    return failed.find(({ hasStarted }) => hasStarted) ?? failed.at(-1);
  }

  /** Tells the host of what outlasts the call: the run, or a watcher that it started. */
  reportIfRunning(call: Call): void {
    if (this.isOver && [...this.own].every(({ state }) => state === 'ended')) return;
    const ended = this.done.then(() => Promise.all([...this.own].map((it) => it.ended)));
    call.reportRunning(
      ended.then(() => ({ code: this.failure ? (this.failure.exitCode ?? null) : 0 })),
    );
  }

  /**
   * When the last call that waits is cancelled, so is the job.
   * @returns Whether it ended, or became ready, in time.
   */
  async wait(ms: number, signal: AbortSignal): Promise<boolean> {
    this.waiters++;
    try {
      return (await within(this.done, ms, signal)) !== TIMED_OUT;
    } finally {
      if (--this.waiters === 0 && signal.aborted) this.cancel();
    }
  }

  cancel(): void {
    this.isCancelled = true;
    for (const execution of this.own) void execution.started.then(() => execution.terminate());
  }

  /** A task that several depend on runs once. */
  private run(planned: PlannedTask): Promise<boolean> {
    if (!this.results.has(planned)) this.results.set(planned, this.runOnce(planned));
    return this.results.get(planned)!;
  }

  private async runOnce(planned: PlannedTask): Promise<boolean> {
    const isRunning = this.running.has(planned.key);
    if (planned.canBeCopied && !isRunning && !(await this.runDependencies(planned))) return false;
    if (this.isCancelled) return false;
    if (!planned.task) return true;

    const execution = this.follow(planned);
    if (execution.state === 'waiting' && !isRunning) await this.launch(execution);
    else if (isRunning) await execution.awaitNextBuild();
    await execution.settled;
    return !execution.hasFailed;
  }

  private async runDependencies({ dependencies, inSequence }: PlannedTask): Promise<boolean> {
    if (!inSequence)
      return (await Promise.all(dependencies.map((it) => this.run(it)))).every(Boolean);
    for (const each of dependencies) if (!(await this.run(each))) return false;
    return true;
  }

  private async launch(execution: TaskExecution): Promise<void> {
    const { planned } = execution;
    const others = stepsOf(planned).filter((each) => each !== planned && each.task);
    const dependencies = planned.canBeCopied ? undefined : others.map((each) => this.follow(each));
    void execution.settled.then(() => {
      for (const each of dependencies ?? []) if (each.state === 'waiting') each.dispose();
    });
    try {
      await this.unsavedWork.keepDuring('task', this.saved, () => execution.launch(dependencies));
    } catch (error) {
      execution.dispose();
      throw error;
    }
  }

  /** Starting a task that is running would have the editor ask the person what to do. */
  private follow(planned: PlannedTask): TaskExecution {
    let execution = this.running.get(planned.key);
    if (!execution) {
      execution = new TaskExecution(planned);
      this.own.add(execution);
      this.running.set(planned.key, execution);
      void execution.ended.then(() => this.running.delete(planned.key));
    }
    if (!this.executions.includes(execution)) this.executions.push(execution);
    return execution;
  }
}
