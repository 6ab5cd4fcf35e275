import type { CallContext } from '@vscode-mcp/api';
import { counted, marker } from '@vscode-mcp/base';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { clip, indented, type Paths } from '../../common/text';
import type { Adapter } from '../session/adapter';
import { localPath } from '../session/bindings';
import type { Stop } from '../session/pauses';

export type Frame = DebugProtocol.StackFrame;

export const MAX_FRAMES = 50;
const MAX_SOURCE_BYTES = 5_000_000;
const LIBRARY_PATH =
  /^<|^node:|[\\/](node_modules|site-packages|dist-packages|lib[\\/]python[\d.]+|pkg[\\/]mod)[\\/]|^\/(usr\/include|rustc)\//;
/** delve marks only the runtime as library code. These are where else a program waits or panics. */
const GO_LIBRARY =
  /[\\/](go[-\d.]*|golang|libexec)[\\/]src[\\/](bufio|bytes|context|crypto|database|encoding|fmt|internal|io|log|math|net|os|reflect|regexp|runtime|slices|sort|strings|sync|syscall|testing|time)[\\/]/i;

export function isLibrary({ source, presentationHint }: Frame): boolean {
  if (!source?.path || source.presentationHint === 'deemphasize') return true;
  // System libraries name their sources relative to where they were built.
  if (!path.isAbsolute(localPath(source.path))) return true;
  return (
    (presentationHint ?? 'normal') !== 'normal' ||
    LIBRARY_PATH.test(source.path) ||
    GO_LIBRARY.test(source.path)
  );
}

/**
 * A thread's frames, and the one to show.
 * @param whole Asks for the stack also where the top frame is the one to show.
 */
export async function stackOf(
  adapter: Adapter,
  threadId: number,
  whole = false,
): Promise<{ frames: Frame[]; shown?: Frame }> {
  const stop = adapter.pauses.causedBy(threadId);
  const levels = isExpectedStop(stop) && !whole ? 1 : MAX_FRAMES + 1;
  const args = { threadId, startFrame: 0, levels };
  const body = await adapter.request<DebugProtocol.StackTraceResponse>('stackTrace', args);
  const frames = body.stackFrames ?? [];
  return { frames, shown: frameToShow(frames, stop) };
}

/**
 * A crash or a pause often lands in the runtime, where the variables say nothing. So there it is
 * the innermost frame of the program's own code.
 */
export function frameToShow(frames: readonly Frame[], stop: Stop | undefined): Frame | undefined {
  return frames.find((frame) => isExpectedStop(stop) || !isLibrary(frame)) ?? frames[0];
}

/** After a step or at a breakpoint, whoever asked for it knows the way there. */
export function isExpectedStop(stop: Stop | undefined): boolean {
  return /step|breakpoint|entry/.test(stop?.reason ?? '');
}

export function frameLocation({ source, line }: Frame, paths: Paths): string {
  if (!source) return 'an unknown place';
  const file = localPath(source.path ?? source.name ?? '<unknown>');
  return `${path.isAbsolute(file) ? paths.displayPath(file) : file}:${line}`;
}

/** Innermost first. Neighbouring library frames share a line; the top frame always has its own. */
export function renderStack(
  frames: readonly Frame[],
  handleOf: ((frame: Frame) => number) | undefined,
  paths: Paths,
): string {
  const groups: Frame[][] = [];
  frames.slice(0, MAX_FRAMES).forEach((frame, index) => {
    const joins = index > 1 && isLibrary(frame) && isLibrary(frames[index - 1]!);
    if (joins) groups.at(-1)!.push(frame);
    else groups.push([frame]);
  });
  const rows = groups.flatMap((group, index) => {
    // A label, such as "await", is not a frame.
    const real = group.filter((frame) => frame.presentationHint !== 'label');
    const [first] = real;
    if (!first) return [];
    const ids = handleOf ? ` [frame_id ${real.map(handleOf).join(', ')}]` : '';
    return index > 0 && isLibrary(first)
      ? `… ${counted(real.length, 'library frame')}${ids}`
      : `${clip(first.name, 200)} at ${frameLocation(first, paths)}${ids}`;
  });
  if (frames.length > MAX_FRAMES) rows.push(`[frames past the first ${MAX_FRAMES} are not shown]`);
  return `Stack:\n${indented(rows)}`;
}

/** The frame's file, if the person keeps it private. Its variables give away as much as its text. */
export function privateFileOf(frame: Frame | undefined, call: CallContext): string | undefined {
  const file = localPath(frame?.source?.path ?? '');
  return path.isAbsolute(file) && call.isPrivate(file) ? file : undefined;
}

/** The frame's line as it is on disk: the program does not run what is unsaved. */
export async function sourceLine(
  adapter: Adapter,
  { source, line }: Frame,
  startedAt: number,
): Promise<string | undefined> {
  let text: string | undefined;
  let note = '';
  try {
    if (source?.sourceReference) {
      const { sourceReference } = source;
      const args = { sourceReference, source: { sourceReference } };
      text = (await adapter.request<DebugProtocol.SourceResponse>('source', args)).content;
    } else if (source?.path) {
      const file = localPath(source.path);
      const stats = await stat(file);
      if (stats.isFile() && stats.size <= MAX_SOURCE_BYTES) text = await readFile(file, 'utf8');
      if (stats.mtimeMs > startedAt)
        note = `\n${marker('may be stale', 'this file changed after the program started')}`;
    }
  } catch {
    // Code need not have a source that can be read.
  }
  const content = text?.split(/\r\n?|\n/, line)[line - 1];
  return content === undefined ? undefined : `${line} | ${clip(content.trim(), 300)}${note}`;
}
