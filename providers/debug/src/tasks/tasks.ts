import { RecentMap } from '@vscode-mcp/kit';
import { stepsOf } from '../launch/approval';
import type { SaveGuard } from '../person/unsaved';
import type { TaskExecution } from './execution';
import { TaskRun } from './job';
import type { PlannedTask } from './plan';

const MAX_TASK_RUNS = 50;

/** The tasks that agents have started in this window, for `run_task` and for the debugger. */
export class Tasks {
  private readonly running = new Map<string, TaskExecution>();
  private readonly taskRuns = new RecentMap<string, TaskRun>(MAX_TASK_RUNS);

  constructor(private readonly saveGuard: SaveGuard) {}

  /** Starts it, or joins the run that is under way. */
  start(planned: PlannedTask): TaskRun {
    const latest = this.taskRuns.get(planned.key);
    if (latest && !latest.isOver) return latest;
    const taskRun = new TaskRun(planned, this.running, this.saveGuard);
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
