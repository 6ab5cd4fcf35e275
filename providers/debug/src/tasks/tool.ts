import type { Call, Tool } from '@vscode-mcp/api';
import {
  defineTool,
  errorResult,
  Optional,
  RecentMap,
  someOf,
  within,
  type PlannedCall,
} from '@vscode-mcp/base';
import { isDeepStrictEqual } from 'node:util';
import { activeFile } from '../common/active-file';
import { assertSameCheckout } from '../common/checkout';
import { lines } from '../common/text';
import {
  askToSave,
  assertSavesAsPlanned,
  noteSaving,
  noteUnsaved,
  planSaves,
  type SavePlan,
} from '../common/unsaved-work';
import { checkVariables, needsActiveFile } from '../common/variables';
import { CANCEL_MS } from '../delays';
import { commandsOf, stepsOf, type PlannedTask } from './planned-task';
import { reportTaskRun } from './report';
import { assertTaskUnchanged, TaskList } from './task-list';
import type { TaskRun } from './task-run';
import type { Tasks } from './tasks';
import { taskInputs } from './tasks-file';

const MAX_LISTED = 200;
const MAX_UNREPORTED = 50;
const OTHER_WAY = 'Run its command in a terminal, with the value filled in.';

class TaskInput {
  @Optional('non-empty string', 'Leave out to list the tasks.')
  name?: string;

  @Optional('boolean', 'Ends the task instead.')
  stop?: boolean;

  @Optional('from 0')
  timeout_ms = 300_000;
}

interface TaskCallPlan {
  readonly list: TaskList;
  readonly task?: PlannedTask;
  readonly activeFile?: string;
  readonly saves?: SavePlan;
}

export function taskTool(tasks: Tasks): Tool {
  /** By client and task. Calling again must not run a second time what has ended meanwhile. */
  const unreported = new RecentMap<string, TaskRun>(MAX_UNREPORTED);

  async function run(task: PlannedTask, timeoutMs: number, call: Call): Promise<string> {
    const key = `${call.client.id} ${task.key}`;
    const earlier = unreported.get(key);
    // A watcher that was ready then may be building again.
    const isOutdated =
      earlier?.isOver &&
      earlier.executions.some(({ state }) => state !== 'ended') &&
      task.task?.isBackground;
    const resumes =
      earlier && !isOutdated && isDeepStrictEqual(commandsOf(earlier.planned), commandsOf(task));
    const taskRun = resumes ? earlier : tasks.start(task);
    const age = Math.round((Date.now() - taskRun.startedAt) / 1000);
    unreported.delete(key);
    call.progress({ message: `Running the task ${task.name}` });
    const isOver = await taskRun.wait(timeoutMs, call.signal);
    if (!isOver) unreported.set(key, taskRun);
    else if (taskRun.executions.some(({ state }) => state === 'ended'))
      call.reportExit(taskRun.hasSucceeded ? 0 : (taskRun.failure?.exitCode ?? null));
    taskRun.reportIfRunning(call);
    return lines(
      (resumes || age > 0) && `[this is the run that began ${age} s before this call]`,
      await reportTaskRun(taskRun, call, call.maxOutputBytes * 0.7),
      noteSaving(taskRun.saved, call),
      noteUnsaved('the task ran', call),
      !isOver &&
        `[STILL RUNNING — "${task.name}" was not done in ${timeoutMs / 1000}s. Call again to go on waiting, or with stop to end it.]`,
    );
  }

  return defineTool({
    name: 'run_task',
    description:
      'To build, lint or watch as the user does: runs a task from tasks.json or an extension, after those it depends on. Returns output, exit code and problems, or for a watcher, once it is ready.',
    effect: 'execute',
    input: TaskInput,

    async prepare({ name, stop }, context): Promise<PlannedCall<TaskCallPlan>> {
      if (stop && name === undefined) throw new Error('stop needs the name of a task.');
      const list = await TaskList.fetch();
      if (name === undefined) return { plan: { list }, effect: 'read', summary: 'List the tasks' };
      const task = list.plan(name);
      const plan = { list, task, activeFile: activeFile() };
      const target = `task "${task.name}"`;
      if (stop) return { plan, target, effect: 'write', summary: 'End the task' };
      assertSameCheckout(context, 'tasks');
      const problem = task.folder && list.problems[task.folder.index];
      if (problem) throw new Error(`Nothing ran. ${problem}`);
      const commands = commandsOf(task);
      const variables = { activeFile: plan.activeFile, inputs: taskInputs(task.folder) };
      for (const { command } of commands) checkVariables(command, variables, OTHER_WAY);
      const saves = await planSaves('task');
      const asking = askToSave(saves, context);
      return { plan: { ...plan, saves }, target, commands, summary: 'Run the task', ...asking };
    },

    async run({ stop, timeout_ms }, call, plan) {
      const { list, task } = plan;
      if (!task) {
        const none = 'There are no tasks: .vscode/tasks.json and the extensions define none.';
        return lines(someOf(list.describe(), MAX_LISTED).join('\n') || none, ...list.problems);
      }
      if (stop) {
        unreported.delete(`${call.client.id} ${task.key}`);
        const stopped = tasks.stop(task);
        await within(Promise.all(stopped.map(({ ended }) => ended)), CANCEL_MS, call.signal);
        const said = stopped.map(
          ({ planned, state }) =>
            `"${planned.name}" ${state === 'ended' ? 'was ended' : 'is still ending'}.`,
        );
        return lines(...said) || `No run of "${task.name}" that an agent started is under way.`;
      }
      if (stepsOf(task).some(({ canBeCopied }) => !canBeCopied)) await assertTaskUnchanged(task);
      if (plan.activeFile !== activeFile() && needsActiveFile(commandsOf(task))) {
        return errorResult(
          'The task uses the file in the editor, which is now another, so nothing ran.',
        );
      }
      await assertSavesAsPlanned(plan.saves!);
      return run(task, timeout_ms, call);
    },
  });
}
