import { RecentMap } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { UnsavedWork } from '../common/unsaved-work';
import type { TaskExecution } from './execution';
import { forgetInlineProblems } from './inline-problems';
import { stepsOf, type PlannedTask } from './planned-task';
import { taskKey } from './task-list';
import { TaskRun } from './task-run';

const MAX_TASK_RUNS = 50;

/** The tasks that agents have started in this window, for `run_task` and for the debugger. */
export class Tasks {
  readonly unsavedWork: UnsavedWork;
  private readonly running = new Map<string, TaskExecution>();
  private readonly taskRuns = new RecentMap<string, TaskRun>(MAX_TASK_RUNS);

  constructor(storage: vscode.Memento) {
    this.unsavedWork = new UnsavedWork(storage);
    vscode.tasks.onDidStartTask(({ execution }) => forgetInlineProblems(taskKey(execution.task)));
  }

  /** Starts it, or joins the run that is under way. */
  start(planned: PlannedTask): TaskRun {
    const latest = this.taskRuns.get(planned.key);
    if (latest && !latest.isOver) return latest;
    const taskRun = new TaskRun(planned, this.running, this.unsavedWork);
    this.taskRuns.set(planned.key, taskRun);
    return taskRun;
  }

  /** Ends the task and what it depends on, where agents started them. */
  stop(planned: PlannedTask): TaskExecution[] {
    this.taskRuns.get(planned.key)?.cancel();
    const executions = stepsOf(planned).flatMap(({ key }) => this.running.get(key) ?? []);
    for (const execution of executions) execution.terminate();
    return executions.filter(({ isForeign }) => !isForeign);
  }
}
