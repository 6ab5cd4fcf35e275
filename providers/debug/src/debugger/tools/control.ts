import type { Call, Client, Preparation, Tool } from '@vscode-mcp/api';
import { Deadline, defineTool, Needed, Optional, type PlannedCall } from '@vscode-mcp/base';
import { askToSave } from '../../common/unsaved-work';
import { wasAdopted } from '../../internals/js-debug';
import type { Debugging } from '../debugging';
import { releaseFrame } from '../internals/quiet-stops';
import { approvalFor, DEBUGGER } from '../launch/approval';
import type { Launcher } from '../launch/launcher';
import { assertUnchanged, planTarget, withSaves, type LaunchPlan } from '../launch/plan';
import { reportStop } from '../report/stop';
import { tick, type Stop } from '../session/pauses';
import type { DebugRun } from '../session/run';
import type { DebugRuns, SelectedRun } from '../session/runs';
import { evaluate } from './evaluate';
import { DEFAULT_TIMEOUT_MS, ThreadInput } from './inputs';
import { assertLive, pausedThreadOf, selectionOf, unknownThread } from './paused-thread';
import { startPlan } from './start';
import { awaitStopOrEnd } from './waiting';

const ACTIONS = 'continue pause next stepIn stepOut restart evaluate wait'.split(' ');
const MOVES: Record<string, Preparation> = {
  continue: { effect: 'execute', summary: 'Let the program run on' },
  next: { effect: 'execute', summary: 'Step over a line' },
  stepIn: { effect: 'execute', summary: 'Step into a call' },
  stepOut: { effect: 'execute', summary: 'Step out of the function' },
  pause: { effect: 'write', summary: 'Pause the program' },
  wait: { effect: 'read', summary: 'Wait for the program' },
};
const PAUSE_PENDING =
  'It is idle, or in code that the debugger skips, and will pause when it next runs other code. Use debug_control to wait.';

class ControlInput extends ThreadInput {
  @Needed(ACTIONS)
  action!: string;

  @Optional('non-empty string', 'For evaluate.')
  expression?: string;

  @Optional('from 0')
  timeout_ms = DEFAULT_TIMEOUT_MS;
}

/** The default session can change while the person reads, so a call keeps the one it showed. */
interface ControlPlan {
  readonly selection: SelectedRun;
  readonly restart?: LaunchPlan;
}

export function controlTool(debugging: Debugging): Tool {
  const { runs, launcher } = debugging;
  return defineTool({
    name: 'debug_control',
    description:
      'Steps, continues, pauses or restarts the program, or evaluates an expression. Waits (30 s by default) and returns the next stop with its locals, or the end.',
    effect: 'execute',
    input: ControlInput,

    async prepare(input, context): Promise<PlannedCall<ControlPlan>> {
      const { client } = context;
      const { action, expression } = input;
      if ((action === 'evaluate') !== (expression !== undefined)) {
        throw new Error('The action "evaluate" needs expression, and no other action takes it.');
      }
      const selection = sessionFor(runs, client, input);
      const { run } = selection;
      const restart = action === 'restart' ? await planRestart(run, launcher) : undefined;
      const plan = { selection, restart };
      const target = `debug session ${run.labelFor(client)}`;
      if (restart) {
        const { commands, summary } = approvalFor(restart);
        const asking = askToSave(restart.saves, context);
        return { plan, target, commands, summary: `End it and start again\n${summary}`, ...asking };
      }
      // An expression can do anything, so allowing steps for good must not allow it.
      if (action === 'evaluate')
        return {
          plan,
          target,
          command: expression,
          shell: DEBUGGER,
          summary: 'Evaluate this in the paused program',
        };
      return { plan, target, ...MOVES[action] };
    },

    async run(input, call, { selection, restart }) {
      const { run } = selection;
      const { action } = input;
      const deadline = new Deadline(input.timeout_ms);
      if (restart) {
        await assertUnchanged(restart);
        await launcher.stop([run], { alone: true });
        run.endReported = true;
        return startPlan(debugging, restart, { call, deadline });
      }
      if (action === 'wait' || action === 'pause') {
        return pauseOrWait(debugging, selection, input, deadline, call);
      }
      const purpose = /^(next|step)/.test(action) ? 'step' : action;
      const paused = await pausedThreadOf(runs, selection, input, purpose);
      if (action === 'evaluate') return evaluate(paused, input.expression!, deadline, call);

      run.driver = call.client;
      await releaseFrame(paused.adapter);
      const before = tick();
      await paused.adapter.resume(action, paused.threadId);
      // `continue` must not wait on while another thread sits at a stop that nobody has heard of.
      const accepts = (stop: Stop): boolean =>
        stop.order > before || (action === 'continue' && !stop.reported);
      return awaitStopOrEnd(debugging, { runs: [run], accepts, deadline }, call);
    },
  });
}

/** Pausing or waiting for a program that is known to be paused must mean one that runs. */
function sessionFor(runs: DebugRuns, client: Client, input: ControlInput): SelectedRun {
  const selection = selectionOf(runs, client, input);
  const { run } = selection;
  const seeksRunning = input.action === 'pause' || input.action === 'wait';
  if (!seeksRunning || input.debug_session !== undefined || !run.paused.at(-1)?.stop.reported)
    return selection;
  const running = runs.live.findLast(
    ({ owner, paused }) => owner?.id === client.id && paused.length === 0,
  );
  return running ? { run: running } : selection;
}

async function planRestart(run: DebugRun, launcher: Launcher): Promise<LaunchPlan> {
  const { configuration, workspaceFolder } = run.root.session;
  if (run.testReport) throw new Error(`${run.label} is a test. Give it to debug_start again.`);
  if (wasAdopted(configuration)) {
    throw new Error(`${run.label} was started from a terminal. Run its command there again.`);
  }
  return withSaves({
    replaces: run,
    targets: [launcher.targetOf(run) ?? (await planTarget(configuration, workspaceFolder))],
  });
}

async function pauseOrWait(
  debugging: Debugging,
  selection: SelectedRun,
  input: ControlInput,
  deadline: Deadline,
  call: Call,
): Promise<string> {
  const { run, adapter: child } = selection;
  const { action, thread_id } = input;
  const inScope = (): DebugRun['adapters'] => run.live.filter((each) => each === (child ?? each));
  const before = tick();
  const latest = run.paused.findLast(
    ({ adapter, stop }) =>
      inScope().includes(adapter) && (thread_id === undefined || stop.threadId === thread_id),
  );
  if (!latest && thread_id !== undefined && inScope().some((a) => a.pauses.isPaused(thread_id))) {
    // It was paused along with another thread, whose stop would show another place.
    const { adapter, threadId } = await pausedThreadOf(debugging.runs, selection, input, action);
    return reportStop({ run, adapter, stop: { reason: 'pause', threadId, order: before } }, call);
  }

  if (action === 'pause' && !latest) {
    assertLive(run, 'pause');
    run.driver = call.client;
    // Just after a start there may be no thread yet.
    await debugging.runs.until(
      () => run.ended || inScope().some((a) => a.hasThreads),
      deadline.left,
      call.signal,
    );
    const threads = await Promise.all(
      inScope().map(async (adapter) =>
        (await adapter.threads()).map(({ id }) => ({ adapter, id })),
      ),
    );
    const thread = threads.flat().find(({ id }) => id === (thread_id ?? id));
    if (thread) await thread.adapter.request('pause', { threadId: thread.id });
    else if (thread_id !== undefined) throw unknownThread(thread_id, threads.flat());
  }
  const accepts = (stop: Stop): boolean => stop === latest?.stop || stop.order > before;
  const advice = action === 'pause' ? PAUSE_PENDING : undefined;
  return awaitStopOrEnd(debugging, { runs: [run], accepts, deadline, advice }, call);
}
