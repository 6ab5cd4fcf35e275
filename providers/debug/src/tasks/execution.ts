import type { Disposable } from '@vscode-mcp/api';
import { deferred, DisposableStore, TIMED_OUT, within } from '@vscode-mcp/kit';
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { prepareTaskTerminal } from '../internals/task-terminal';
import { readyPatterns } from './matchers';
import { TaskOutput } from './output';
import type { PlannedTask } from './planned-task';
import { taskKey } from './task-list';

/** The editor tells extensions nothing of a task that it cannot start. */
const START_TIMEOUT_MS = 45_000;
const QUIET: vscode.TaskPresentationOptions = {
  reveal: vscode.TaskRevealKind.Never,
  panel: vscode.TaskPanelKind.Shared,
  focus: false,
  // With these, the editor marks the end of the output.
  showReuseMessage: true,
  close: false,
};

/** One run of one task, followed from the editor's events. */
export class TaskExecution implements Disposable {
  /** It was running already, and no agent started it. */
  readonly isForeign: boolean;
  readonly output = new TaskOutput();
  readonly patterns: readonly RegExp[];
  state: 'waiting' | 'running' | 'ready' | 'ended' = 'waiting';
  exitCode?: number;
  private handle?: vscode.TaskExecution;
  private readonly listeners = new DisposableStore();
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
    [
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
    ].forEach((each) => this.listeners.add(each));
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
    await prepareTaskTerminal(task, QUIET, START_TIMEOUT_MS);
    if (isOpaque) void this.runAsPreLaunchTask();
    else await vscode.tasks.executeTask(dependencies ? task : quietCopy(this.planned));
    const pending = [this, ...(dependencies ?? []).filter((each) => !each.hasStarted)];
    const anyStart = Promise.race([this.ended, ...pending.map(({ started }) => started)]);
    const waitsForOthers = dependencies?.some(({ state }) => state === 'running');
    if ((await within(anyStart, START_TIMEOUT_MS)) === TIMED_OUT && !waitsForOthers) this.dispose();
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

  /**
   * Where the output cannot be read, only the editor knows when a task is ready. So it is given a
   * debug configuration with just that task. It asks us to resolve the configuration once the task
   * is ready, and we decline, so that no session starts.
   */
  private async runAsPreLaunchTask(): Promise<void> {
    const type = `vscode-mcp-task-${randomUUID()}`;
    const provider = vscode.debug.registerDebugConfigurationProvider(type, {
      resolveDebugConfigurationWithSubstitutedVariables: () => void this.becomeReady(),
    });
    const { folder, name } = this.planned;
    const configuration = { type, name, request: 'launch', preLaunchTask: name };
    await vscode.debug
      .startDebugging(folder, configuration, { suppressSaveBeforeStart: true })
      .then(undefined, () => undefined);
    provider.dispose();
    if (this.state !== 'ready') this.dispose();
  }
}

/** The original would bring its terminal to the front, over the one that the person types in. */
function quietCopy({ task: original, key, matchers }: PlannedTask): vscode.Task {
  const { definition, scope, name, source, execution, isBackground } = original!;
  const copy = new vscode.Task(
    // The editor tells copies apart by their definitions, and makes these from the command alone.
    /^(shell|process)$/.test(definition.type) ? { type: 'vscode-mcp', key } : definition,
    scope ?? vscode.TaskScope.Workspace,
    name,
    source,
    execution,
    matchers as string[],
  );
  copy.isBackground = isBackground;
  copy.presentationOptions = QUIET;
  return copy;
}

function namedMatchers(): unknown[] {
  return vscode.extensions.all.flatMap(
    ({ packageJSON }) => packageJSON.contributes?.problemMatchers ?? [],
  );
}
