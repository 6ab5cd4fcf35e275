import type { DebugProtocol } from '@vscode/debugprotocol';
import { isJsDebug } from '../../internals/js-debug';
import { mayAssign, type Adapter } from '../session/adapter';
import type { Handles } from '../session/handles';
import { currentValues } from '../values/scopes';
import { shownFrame } from './quiet-stops';

/** What has been read afresh since the last assignment at one stop. */
interface RefreshedVariables {
  readonly handles: Handles;
  readonly frames: Set<number>;
  /** By the reference of their scope. */
  readonly values: Map<number, DebugProtocol.Variable[]>;
}

/**
 * Has the editor read its variables again after an agent's assignment. js-debug would answer with
 * the values from the moment of the stop, so its answers are brought up to date on their way.
 */
export function followAssignments(adapter: Adapter): void {
  let fresh: RefreshedVariables | undefined;
  const current = (): RefreshedVariables | undefined =>
    fresh?.handles === adapter.pauses.handles ? fresh : undefined;

  const refresh = async (frameId: number): Promise<void> => {
    const mine = current();
    if (!mine || mine.frames.has(frameId)) return;
    mine.frames.add(frameId);
    if (isJsDebug(adapter.session.type)) {
      // It fails only if the program has moved on.
      const scopes = await currentValues(adapter, frameId).catch(() => []);
      for (const [reference, variables] of scopes) mine.values.set(reference, variables);
    }
    const invalidated = { event: 'invalidated', body: { areas: ['variables'] } };
    await adapter.tellEditor(() => (current() === mine ? invalidated : undefined));
  };

  adapter.onDidAnswer(({ request, response, isOurs }) => {
    const { command, arguments: args } = request;
    // The editor evaluates its watches at each refresh, and would never come to rest.
    const isTyped = isOurs || command !== 'evaluate' || args.context === 'repl';
    if (mayAssign(request) && isTyped && (isOurs || current())) {
      fresh = { handles: adapter.pauses.handles, frames: new Set(), values: new Map() };
      const frame = shownFrame(adapter);
      if (frame) void refresh(frame.frameId);
    }
    if (isOurs || !response.success) return;
    if (command === 'scopes' && isJsDebug(adapter.session.type)) void refresh(args.frameId);
    const values = command === 'variables' && current()?.values.get(args.variablesReference);
    if (!values) return;
    response.body.variables = response.body.variables.map((old: DebugProtocol.Variable) => {
      const variable = values.find(({ name }) => name === old.name);
      return variable ? { evaluateName: old.evaluateName, ...variable } : old;
    });
  });
}
