import type { Call, Tool } from '@vscode-mcp/api';
import { defineTool, Optional } from '@vscode-mcp/base';
import { lines } from '../../common/text';
import type { Debugging } from '../debugging';
import { reportEnd } from '../report/end';
import { otherSessions, renderThreads, reportState } from '../report/state';
import type { Adapter } from '../session/adapter';
import { BUDGET_NOTE } from '../values/scopes';
import { expand, renderChildren, rootNode } from '../values/variables';
import { ThreadInput } from './inputs';
import { namedRun, pausedThreadOf, selectionOf } from './paused-thread';

class StateInput extends ThreadInput {
  @Optional('from 1', 'Levels of variables.')
  max_depth = 1;

  @Optional('integer', 'Expands just this value. Valid until the program runs.')
  variables_reference?: number;
}

export function stateTool(debugging: Debugging): Tool {
  return defineTool({
    name: 'debug_state',
    description:
      'Shows the threads, stack, scopes and variables of a paused program, also one that the user is debugging.',
    effect: 'read',
    input: StateInput,
    run: (input, call) =>
      input.variables_reference === undefined
        ? showSession(debugging, input, call)
        : showReference(debugging, input, input.variables_reference, call),
  });
}

async function showSession(
  { runs, breakpoints }: Debugging,
  input: StateInput,
  call: Call,
): Promise<string> {
  const selection = selectionOf(runs, call.client, input);
  const { run, adapter: child } = selection;
  const others = (shown?: Adapter): string | undefined =>
    otherSessions(runs, call.client, run, shown);
  if (run.ended) return lines(reportEnd(run, breakpoints.list(), call), others());
  if (!run.paused.some(({ adapter }) => adapter === (child ?? adapter))) {
    return lines(
      `Debug session ${run.labelFor(call.client)} is running. Use debug_control to pause it, or to wait for a breakpoint.`,
      await renderThreads(run),
      others(),
    );
  }
  const thread = await pausedThreadOf(runs, selection, input, 'show the state');
  const state = await whilePaused(thread.adapter, () => reportState(thread, input.max_depth, call));
  const stop = thread.adapter.pauses.causedBy(thread.threadId);
  if (stop) stop.reported = true;
  return lines(state, others(thread.adapter));
}

function showReference(
  { runs }: Debugging,
  input: StateInput,
  handle: number,
  call: Call,
): Promise<string> {
  const { adapter, target } = runs.resolve('variables', handle, namedRun(runs, call.client, input));
  const { handles } = adapter.pauses;
  const node = rootNode(
    { variablesReference: target.reference, indexedVariables: target.indexed },
    target.start,
  );
  return whilePaused(adapter, async () => {
    const ranOut = await expand(adapter, [node], input.max_depth);
    return (
      lines(...renderChildren(node, handles, ''), ranOut && BUDGET_NOTE) || 'It has no members.'
    );
  });
}

/** What is read across a resumption could be of another moment. */
async function whilePaused(adapter: Adapter, read: () => Promise<string>): Promise<string> {
  const { handles } = adapter.pauses;
  const text = await read();
  if (adapter.pauses.handles === handles) return text;
  throw new Error('The program moved on while its state was read. Call debug_state again.');
}
