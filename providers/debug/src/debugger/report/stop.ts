import type { CallContext } from '@vscode-mcp/api';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { clip, lines } from '../../common/text';
import type { Adapter } from '../session/adapter';
import { localPath } from '../session/bindings';
import { signalOf } from '../session/native';
import type { Stop } from '../session/pauses';
import type { RunStop } from '../session/run';
import { renderLocals, unreadLocals } from '../values/scopes';
import {
  frameLocation,
  isExpectedStop,
  isLibrary,
  privateFileOf,
  renderStack,
  sourceLine,
  stackOf,
  type Frame,
} from './stack';

const PRIVATE_NOTE =
  '[this file is private: debug_state shows the line and the variables if the user allows it]';

/** The thread of a stop. An adapter may name none when it pauses them all. */
export async function threadOf({ adapter, stop }: RunStop): Promise<number> {
  const threadId =
    stop.threadId ?? (await adapter.threads()).find(({ id }) => adapter.pauses.isPaused(id))?.id;
  if (threadId === undefined) throw new Error('The debugger reports no paused thread.');
  return threadId;
}

export function stopHeading(
  adapter: Adapter,
  threadId: number,
  frame: Frame | undefined,
  paths: CallContext,
): string {
  const { pauses } = adapter;
  const stop = pauses.causedBy(threadId) ?? pauses.all.find((each) => each.threadId === undefined);
  const reason = stop?.reason ?? 'pause';
  const where = frame ? ` at ${frameLocation(frame, paths)} in ${clip(frame.name, 200)}` : '';
  return `Stopped (${reason})${where} [debug_session ${adapter.id}, thread_id ${threadId}]`;
}

/** Why and where a program stopped, with the source line and the locals. */
export async function reportStop(paused: RunStop, call: CallContext): Promise<string> {
  const { run, adapter, stop } = paused;
  const { handles } = adapter.pauses;
  const threadId = await threadOf(paused);
  const showsStack = !isExpectedStop(stop);
  const [{ frames, shown: top }, exception] = await Promise.all([
    stackOf(adapter, threadId),
    describeException(adapter, stop),
  ]);
  const heading = stopHeading(adapter, threadId, top, call);
  if (!top) return lines(heading, exception);

  // A call that waits for a stop must not go on to wait for the person.
  if (privateFileOf(top, call)) return lines(heading, PRIVATE_NOTE);

  const [source, locals] = await Promise.all([
    sourceLine(adapter, top, run.startedAt),
    renderLocals(adapter, top.id, handles).catch(unreadLocals),
  ]);
  const file = stop.reason === 'breakpoint' && top.source?.path;
  const movedFrom = file ? adapter.bindings.movedTo(localPath(file), top.line) : [];
  const handleOf = (frame: Frame): number => handles.issue({ kind: 'frame', threadId, frame });
  return lines(
    heading,
    source,
    movedFrom.length > 0 &&
      `[the debugger moved the breakpoint here from line ${movedFrom.join(', ')}]`,
    exception,
    locals,
    showsStack && renderStack(frames, handleOf, call),
    !showsStack && isLibrary(top) && '[this is library code; debug_state shows its callers]',
  );
}

/** debugpy takes `sys.exit(3)` for an uncaught exception. An agent wants the exit code. */
export function isPlainExit({ reason, text }: Stop): boolean {
  return reason === 'exception' && /^SystemExit\b/.test(text ?? '');
}

export async function describeException(
  adapter: Adapter,
  stop: Stop | undefined,
  { stopsOnlyAtUncaught = false } = {},
): Promise<string | undefined> {
  if (stop?.reason !== 'exception') return undefined;
  if (signalOf(stop)) return `Received ${stop.description}`;
  const info = adapter.capabilities.supportsExceptionInfoRequest
    ? await adapter
        .request<DebugProtocol.ExceptionInfoResponse>('exceptionInfo', { threadId: stop.threadId })
        .catch(() => undefined)
    : undefined;
  // debugpy appends a note on how it shows the stack.
  const name = (info?.exceptionId ?? stop.text)?.replace(/\s+\(note: .*/s, '');
  const message = [name, info ? info.description : stop.description].filter(Boolean).join(': ');
  // delve stops only at what nothing can recover from.
  const isUncaught =
    stopsOnlyAtUncaught ||
    info?.breakMode === 'unhandled' ||
    /uncaught|^(panic|fatal error)$/i.test(stop.description ?? '');
  return `${isUncaught ? 'Uncaught exception' : 'Exception'}: ${clip(message || 'no message', 2000)}`;
}
