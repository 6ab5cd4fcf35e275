import type { Call, Tool } from '@vscode-mcp/api';
import { defineTool, Describe, within, type PlannedCall } from '@vscode-mcp/kit';
import { IsIn, IsInt, IsNotEmpty, IsOptional, IsString, Min } from 'class-validator';
import * as vscode from 'vscode';
import { Deadline } from '../deadline';
import type { Debugging } from '../debugging';
import type { Launcher } from '../launch/launcher';
import { planTarget, summaryOf, type Plan } from '../launch/plan';
import { awaitOutcome } from '../outcome';
import type { Focus } from '../report/state';
import { reportStop } from '../report/stop';
import { REQUEST_TIMEOUT_MS } from '../session/adapter';
import { isJsDebug } from '../session/js-debug';
import { tick, type Stop } from '../session/pauses';
import type { Run } from '../session/run';
import type { Runs } from '../session/runs';
import { evaluate } from './evaluate';
import { assertLive, focusOf, selectionOf, unknownThread } from './focus';
import { DEFAULT_TIMEOUT_MS, FocusInput } from './inputs';
import { startPlan } from './start';

const ACTIONS = 'continue pause next stepIn stepOut restart evaluate wait'.split(' ');
const PAUSE_PENDING =
  'It is idle, or in code that the debugger skips, and will pause when it next runs other code. Use debug_control to wait.';

class ControlInput extends FocusInput {
  @IsIn(ACTIONS)
  action!: string;

  @Describe('For evaluate.')
  @IsOptional()
  @IsString()
  @IsNotEmpty()
  expression?: string;

  @IsInt()
  @Min(0)
  timeout_ms = DEFAULT_TIMEOUT_MS;
}

/** The default session can change while the person reads, so a call keeps the one it showed. */
interface Approved {
  readonly run: Run;
  readonly restart?: Plan;
}

export function controlTool(debugging: Debugging, launcher: Launcher): Tool {
  const { runs } = debugging;
  return defineTool({
    name: 'debug_control',
    description:
      'Steps, continues, pauses or restarts the program, evaluates an expression while it is paused, or waits for it. Waits (30 s by default) and returns the next stop with its line, locals and new output, or the end.',
    effect: 'execute',
    input: ControlInput,

    async prepare(input): Promise<PlannedCall<Approved>> {
      const { action, expression } = input;
      if ((action === 'evaluate') !== (expression !== undefined)) {
        throw new Error('The action "evaluate" needs expression, and no other action takes it.');
      }
      const run = runFor(runs, input);
      const restart = action === 'restart' ? await planRestart(run, launcher) : undefined;
      const plan = { run, restart };
      if (restart) return { plan, summary: `Restart ${run.label}\n${summaryOf(restart)}` };
      if (action === 'evaluate')
        return { plan, summary: `Evaluate in ${run.label}:\n${expression}` };
      const effect = action === 'wait' ? 'read' : action === 'pause' ? 'write' : 'execute';
      return { plan, effect, summary: `${action} in ${run.label}` };
    },

    async run(given, call, { run, restart }) {
      const input = { ...given, debug_session: given.debug_session ?? run.id };
      const { action } = input;
      const deadline = new Deadline(input.timeout_ms);
      if (restart) {
        await launcher.stop([run], { alone: true });
        run.endReported = true;
        return startPlan(debugging, launcher, restart, deadline, call);
      }
      if (action === 'wait' || action === 'pause') {
        return pauseOrWait(debugging, input, deadline, call);
      }
      const focus = await focusOf(runs, input, /^(next|step)/.test(action) ? 'step' : action);
      if (action === 'evaluate') return evaluate(focus, input.expression!, deadline, call);

      const before = tick();
      await resume(focus, action);
      // `continue` must not wait on while another thread sits at a stop that nobody has heard of.
      const accepts = (stop: Stop): boolean =>
        stop.order > before || (action === 'continue' && !stop.reported);
      return awaitOutcome(debugging, { runs: [run], accepts, deadline }, call);
    },
  });
}

/** Pausing or waiting for a program that is known to be paused must mean one that runs. */
function runFor(runs: Runs, input: ControlInput): Run {
  const { run } = selectionOf(runs, input);
  const seeksRunning = input.action === 'pause' || input.action === 'wait';
  if (!seeksRunning || input.debug_session !== undefined || !run.paused.at(-1)?.stop.reported)
    return run;
  return runs.live.findLast(({ paused }) => paused.length === 0) ?? run;
}

async function planRestart(run: Run, launcher: Launcher): Promise<Plan> {
  const { configuration, workspaceFolder } = run.root.session;
  if ('__pendingTargetId' in configuration) {
    throw new Error(`${run.label} was started from a terminal. Run its command there again.`);
  }
  return {
    targets: [launcher.targetOf(run) ?? (await planTarget(configuration, workspaceFolder))],
  };
}

async function resume({ adapter, threadId }: Focus, action: string): Promise<void> {
  // Not every adapter announces that it runs again, and the editor would go on showing a pause.
  // Its own command mends that, but acts on whichever thread has the focus.
  const focused = vscode.debug.activeStackItem;
  const hasFocus = focused?.session.id === adapter.session.id && focused.threadId === threadId;
  if (action === 'continue' && hasFocus && !isJsDebug(adapter.session.type)) {
    const sessionId = adapter.session.id;
    const thread = { sessionId, threadId: `thread:${sessionId}:${threadId}` };
    const command = 'workbench.action.debug.continue';
    await within(vscode.commands.executeCommand(command, undefined, thread), REQUEST_TIMEOUT_MS);
  } else {
    await adapter.resume(action, threadId);
  }
}

async function pauseOrWait(
  debugging: Debugging,
  input: ControlInput,
  deadline: Deadline,
  call: Call,
): Promise<string> {
  const { run, adapter: child } = debugging.runs.select(input.debug_session);
  const { action, thread_id } = input;
  const inScope = (): Run['adapters'] => run.live.filter((each) => each === (child ?? each));
  const before = tick();
  const latest = run.paused.findLast(
    ({ adapter, stop }) =>
      inScope().includes(adapter) && (thread_id === undefined || stop.threadId === thread_id),
  );
  if (!latest && thread_id !== undefined && inScope().some((a) => a.pauses.isPaused(thread_id))) {
    // It was paused along with another thread, whose stop would show another place.
    const { adapter, threadId } = await focusOf(debugging.runs, input, action);
    return reportStop({ run, adapter, stop: { reason: 'pause', threadId, order: before } }, call);
  }

  if (action === 'pause' && !latest) {
    assertLive(run, 'pause');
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
    else if (thread_id !== undefined)
      throw unknownThread(
        thread_id,
        threads.flat().map(({ id }) => id),
      );
  }
  const accepts = (stop: Stop): boolean => stop === latest?.stop || stop.order > before;
  const advice = action === 'pause' ? PAUSE_PENDING : undefined;
  return awaitOutcome(debugging, { runs: [run], accepts, deadline, advice }, call);
}
