import { RecentMap } from '@vscode-mcp/kit';
import { stepsOf } from '../launch/approval';
import type { UnsavedFiles } from '../person/unsaved';
import type { Execution } from './execution';
import { Job } from './job';
import type { PlannedTask } from './plan';

const MAX_JOBS = 50;

/** The tasks that agents have started in this window, for `run_task` and for the debugger. */
export class Tasks {
  private readonly running = new Map<string, Execution>();
  private readonly jobs = new RecentMap<string, Job>(MAX_JOBS);

  constructor(private readonly unsaved: UnsavedFiles) {}

  /** Starts it, or joins the run that is under way. */
  start(planned: PlannedTask): Job {
    const latest = this.jobs.get(planned.key);
    if (latest && !latest.isOver) return latest;
    const job = new Job(planned, this.running, this.unsaved);
    this.jobs.set(planned.key, job);
    return job;
  }

  /** Ends the task and what it depends on, where agents started them. */
  stop(planned: PlannedTask): Execution[] {
    this.jobs.get(planned.key)?.cancel();
    const executions = stepsOf(planned).flatMap(({ key }) => this.running.get(key) ?? []);
    for (const execution of executions) execution.terminate();
    return executions.filter(({ isForeign }) => !isForeign);
  }
}
