import { Deadline, deferred, messageOf, ProcessTree, TIMED_OUT, within } from '@vscode-mcp/base';
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { lines } from '../../common/text';
import { checkVariables } from '../../common/variables';
import { DEBUGGER_START_MS, DEBUGGER_STOP_MS } from '../../delays';
import { commandsOf, type PlannedTask } from '../../tasks/planned-task';
import { reportTaskRun } from '../../tasks/report';
import { TaskList } from '../../tasks/task-list';
import type { Tasks } from '../../tasks/tasks';
import { findTests } from '../../tests/discovery';
import { pathsBehindLink } from '../internals/links';
import type { DebugRun } from '../session/run';
import type { DebugRuns } from '../session/runs';
import { checkScript } from './check-script';
import { assertOneFile, debugTest, TASK_AFTER, type StartContext } from './debug-test';
import type { InstalledDebugger } from './debuggers';
import { LAUNCH_MARK, type LaunchPlan, type LaunchTarget } from './plan';
import { hookStarts } from './start-hooks';

const TASK_OUTPUT_BYTES = 4000;

interface Launch {
  readonly target: LaunchTarget;
  readonly tree: ProcessTree;
  /** The sessions of a compound that stop together. */
  readonly stopsWith: DebugRun[];
}

/** Starts and stops sessions. */
export class Launcher {
  private readonly launches = new WeakMap<DebugRun, Launch>();

  constructor(
    private readonly runs: DebugRuns,
    private readonly tasks: Tasks,
  ) {
    runs.onDidAdd(({ run, adapter }) => {
      const { configuration, workspaceFolder } = adapter.session;
      const name: unknown = configuration[TASK_AFTER];
      if (adapter !== run.root || !name) return;
      this.runAfter(run, async () => (await TaskList.fetch()).plan(name, workspaceFolder));
    });
  }

  /** What an agent started this run from. */
  targetOf(run: DebugRun): LaunchTarget | undefined {
    return this.launches.get(run)?.target;
  }

  /** @returns The sessions once their adapters are up, or a task that is still running. */
  async start(plan: LaunchPlan, context: StartContext): Promise<DebugRun[] | PlannedTask> {
    const { call, deadline, saved } = context;
    const claim = (run: DebugRun): void => {
      run.owner = plan.replaces ? plan.replaces.owner : call.client;
      run.driver = call.client;
      context.onSession?.(run);
    };
    if (plan.test) {
      const found = await findTests(plan.test, deadline, call);
      assertOneFile(found, call);
      const { unsavedWork } = this.tasks;
      const start = (): Promise<DebugRun> =>
        debugTest(found, this.runs, unsavedWork, { ...context, onSession: claim });
      return [await unsavedWork.keepDuring('debug session', saved, start)];
    }

    const tasks = [plan, ...plan.targets].flatMap(({ task }) => task ?? []);
    for (const task of new Map(tasks.map((each) => [each.key, each])).values()) {
      checkVariables(
        commandsOf(task).map(({ command }) => command),
        plan.targets[0]!.variables,
      );
      call.progress({ message: `Running the task ${task.name}` });
      if (!(await this.runFirst(task, context))) return task;
    }
    for (const target of plan.targets) {
      if (target.debugger.runsScripts) checkScript(target.configuration, target.variables);
    }

    call.signal.throwIfAborted();
    const group: DebugRun[] = [];
    const patience = deadline.left > DEBUGGER_START_MS ? deadline : new Deadline(DEBUGGER_START_MS);
    const results = await Promise.allSettled(
      plan.targets.map(async (target) => {
        group.push(await this.launch(target, plan.stopAll ? group : [], claim, patience));
      }),
    );
    const failure = results.find((outcome) => outcome.status === 'rejected');
    if (!failure) return group;
    await this.stop(group);
    throw failure.reason;
  }

  /** Ends a launched program and all that it started; an attached one is left running. */
  async stop(chosen: readonly DebugRun[], { alone = false } = {}): Promise<DebugRun[]> {
    const runs = alone ? [...chosen] : this.withCompanions(chosen);
    await Promise.all(runs.map((run) => this.stopOne(run)));
    return runs;
  }

  /** These sessions, and those of their compounds that stop with them. */
  withCompanions(chosen: readonly DebugRun[]): DebugRun[] {
    const companions = chosen.flatMap((run) => this.launches.get(run)?.stopsWith ?? []);
    return [...new Set([...chosen, ...companions.filter((run) => !run.ended)])];
  }

  /**
   * Left to the editor, a preLaunchTask that fails would open a dialog and never be answered.
   * @returns Whether it ended, or became ready, in time.
   */
  private async runFirst(
    task: PlannedTask,
    { call, deadline, saved }: StartContext,
  ): Promise<boolean> {
    const taskRun = this.tasks.start(task);
    const isOver = await taskRun.wait(deadline.left, call.signal);
    if (!isOver) taskRun.reportIfRunning(call);
    for (const file of taskRun.saved) saved.add(file);
    if (!isOver || taskRun.hasSucceeded) return isOver;
    throw new Error(
      lines(
        `The preLaunchTask "${task.name}" failed, so the debugger was not started.`,
        taskRun.failure && `Its command: ${taskRun.failure.planned.command!.command}`,
        await reportTaskRun(taskRun, call, TASK_OUTPUT_BYTES),
      ),
    );
  }

  private runAfter(run: DebugRun, task: () => Promise<PlannedTask>): void {
    const listener = run.onDidChange(() => {
      if (!run.ended) return;
      listener.dispose();
      // The session is over, so no call is left to hear that the task is missing.
      task()
        .then((planned) => this.tasks.start(planned))
        .catch(() => undefined);
    });
  }

  private async stopOne(run: DebugRun): Promise<void> {
    // The editor tells no extension that a session ended during its launch, so js-debug would keep it.
    if (run.isSpawning) await this.runs.until(() => !run.isSpawning, DEBUGGER_STOP_MS);
    // The first request is polite where the adapter allows; the editor makes the second forceful.
    for (let attempt = 0; attempt < 2 && !run.ended; attempt++) {
      const sessions = attempt === 0 && !run.root.ended ? [run.root] : run.live;
      for (const { session } of sessions)
        vscode.debug.stopDebugging(session).then(undefined, () => {});
      await this.runs.until(() => run.ended, DEBUGGER_STOP_MS);
    }
    // Adapters miss the processes that have left the program's tree.
    await this.launches.get(run)?.tree.kill(0);
  }

  private async launch(
    target: LaunchTarget,
    stopsWith: DebugRun[],
    claim: (run: DebugRun) => void,
    patience: Deadline,
  ): Promise<DebugRun> {
    // We run both tasks ourselves, since the editor would save the person's files for them.
    const { preLaunchTask, postDebugTask, ...given } = target.configuration;
    const mark = randomUUID();
    const tree = new ProcessTree();
    const { envForm } = target.debugger;
    const marksProcesses =
      given.request === 'launch' &&
      envForm !== undefined &&
      (given.killBehavior ?? 'forceful') === 'forceful';
    const configuration = {
      ...given,
      ...pathsBehindLink(given, target.folder?.uri.fsPath),
      ...(marksProcesses && { env: withVariables(given.env, tree.env, envForm) }),
      // The Debug Console would cover the terminal that the person types in.
      internalConsoleOptions: 'neverOpen',
      [LAUNCH_MARK]: mark,
    } as unknown as vscode.DebugConfiguration;

    const appeared = deferred<DebugRun>();
    let isGivenUp = false;
    // Declining is the only way to call off a start that the editor is still preparing.
    const gate = hookStarts({
      finish: (resolved) => (isGivenUp && resolved[LAUNCH_MARK] === mark ? undefined : resolved),
    });
    const listener = this.runs.onDidAdd(({ run, adapter }) => {
      const { name, [LAUNCH_MARK]: itsMark } = adapter.session.configuration;
      // Some extensions build a new configuration from the one that they are given.
      if (adapter !== run.root || (itsMark ? itsMark !== mark : name !== given.name)) return;
      listener.dispose();
      this.launches.set(run, { target, tree, stopsWith });
      claim(run);
      if (marksProcesses) endWithWindow(run, tree);
      const { taskAfter } = target;
      if (taskAfter) this.runAfter(run, async () => taskAfter);
      if (isGivenUp) void this.stopOne(run);
      appeared.resolve(run);
    });
    const refused = (cause: string): void =>
      appeared.reject(
        new Error(`The editor did not start ${JSON.stringify(given.name)}: ${cause}`),
      );
    void vscode.debug
      .startDebugging(target.folder, configuration, {
        suppressSaveBeforeStart: true,
        suppressDebugView: true,
      })
      .then(
        () =>
          refused(
            `the "${given.type}" debugger declined the configuration, or one of its variables could not be resolved. The editor may be showing the reason.`,
          ),
        (error) => refused(messageOf(error)),
      )
      .then(() => vscode.Disposable.from(listener, gate).dispose());

    // A session that comes after a cancellation is still the agent's.
    const run = await within(appeared.promise, patience.left);
    if (run !== TIMED_OUT) return run;
    isGivenUp = true;
    throw new Error(
      `The "${given.type}" debugger had not started after ${patience}, so its start was called off. ` +
        'The editor may be showing the user a dialog with the cause. Raise timeout_ms if it is only slow.',
    );
  }
}

function withVariables(given: unknown, more: object, form: InstalledDebugger['envForm']): object {
  if (form === 'object') return { ...(given as object), ...more };
  const asList = (env: unknown): unknown[] =>
    Array.isArray(env) ? env : Object.entries(env ?? {}).map(([name, value]) => `${name}=${value}`);
  return [...asList(given), ...asList(more)];
}

/** js-debug lives in the extension host, so it cannot end its program when that is killed. */
function endWithWindow(run: DebugRun, tree: ProcessTree): void {
  let isAttached = false;
  run.onDidChange(() => {
    if (run.ended) return tree.detach();
    if (isAttached || run.processId === undefined) return;
    isAttached = true;
    tree.attach(run.processId);
  });
}
