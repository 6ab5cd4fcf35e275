import type { Paths } from '../../common/text';
import { isJsDebug, isPlaceholderMessage } from '../../internals/js-debug';
import { linkIn, linkTarget } from '../internals/links';
import { fileKey, localPath, type BreakpointPlace } from '../session/bindings';
import { isDelve, isLldb } from '../session/native';
import type { DebugRun } from '../session/run';
import type { BreakpointEntry, BreakpointOptions } from './breakpoints';

export function describePlace(place: BreakpointPlace, paths: Paths): string {
  return 'name' in place
    ? `function ${place.name}`
    : `${paths.displayPath(place.file)}:${place.line}`;
}

export function describeOptions(options: BreakpointOptions): string {
  const { condition, hitCondition, logMessage } = options;
  return Object.entries({ condition, hit_condition: hitCondition, log_message: logMessage })
    .map(([name, value]) => (value ? `, ${name}: ${value}` : ''))
    .join('');
}

/** A breakpoint, with what each of these sessions made of it. */
export function describeBreakpoint(
  entry: BreakpointEntry,
  runs: readonly DebugRun[],
  paths: Paths,
): string {
  const states = runs.map(
    (run) => `${runs.length > 1 ? `${run.id}: ` : ''}${stateIn(run, entry, paths)}`,
  );
  const state = entry.enabled ? states.join('; ') || 'set; no session is running' : 'disabled';
  const owner = entry.byAgent ? '' : " (the user's)";
  return `${describePlace(entry.place, paths)}${describeOptions(entry)}${owner} [${state}]`;
}

/** The line where a run bound a breakpoint, if it did. */
export function boundIn(
  run: DebugRun,
  place: BreakpointPlace,
  when: 'ever' | 'now' = 'ever',
): { line?: number; file?: string } | undefined {
  const answer = run.adapters.map((a) => a.bindings.find(place, when)).findLast((a) => a?.verified);
  const file = answer?.source?.path;
  return answer && { line: answer.line, file: file && localPath(file) };
}

export function whyUnbound(run: DebugRun, place: BreakpointPlace): string {
  const link = 'file' in place && linkTarget(place.file) && linkIn(place.file);
  const note = link ? `${link} is a symbolic link to ${linkTarget(link)}; ` : '';
  return note + debuggersReason(run, place);
}

function debuggersReason(run: DebugRun, place: BreakpointPlace): string {
  const answer = run.adapters.map((a) => a.bindings.find(place, 'now')).findLast(Boolean);
  if (answer) {
    const isPlaceholder = !answer.message || isPlaceholderMessage(answer.message);
    return isPlaceholder
      ? 'the debugger has not confirmed it; its code may not have been loaded'
      : answer.message!.trim();
  }
  if ('name' in place && !run.root.capabilities.supportsFunctionBreakpoints) {
    return 'this debugger has no function breakpoints; use file and line';
  }
  return 'not sent to the debugger; breakpoints may be deactivated in the editor';
}

/** The rules of a breakpoint that a debugger drops without a word. */
function ignoredOptions(
  run: DebugRun,
  { condition, hitCondition, logMessage }: BreakpointOptions,
): string[] {
  const { capabilities, session } = run.root;
  // delve counts hits without saying that it can, and lldb takes a plain number alone.
  const countsHits = isLldb(session.type)
    ? /^\s*\d+\s*$/.test(hitCondition ?? '')
    : isDelve(session.type) || capabilities.supportsHitConditionalBreakpoints;
  const given = [
    { name: 'condition', value: condition, works: capabilities.supportsConditionalBreakpoints },
    { name: 'log_message', value: logMessage, works: capabilities.supportsLogPoints },
    { name: 'hit_condition', value: hitCondition, works: countsHits },
  ].filter(({ value }) => value);
  // js-debug takes the first of these alone.
  const ignored = isJsDebug(session.type) ? given.slice(1) : given.filter(({ works }) => !works);
  return ignored.map(({ name }) => name);
}

function stateIn(run: DebugRun, entry: BreakpointEntry, paths: Paths): string {
  const { place } = entry;
  const bound = boundIn(run, place, 'now');
  if (!bound) return `not bound: ${whyUnbound(run, place)}`;
  const file = bound.file ?? ('file' in place ? place.file : undefined);
  const inSameFile = 'file' in place && fileKey(file!) === fileKey(place.file);
  let where = '';
  if (file && bound.line) {
    where = ` at ${inSameFile ? `line ${bound.line}` : describePlace({ file, line: bound.line }, paths)}`;
  }
  const ignored = ignoredOptions(run, entry).join(' and ');
  return `bound${where}${ignored && `, but this debugger ignores its ${ignored}`}`;
}
