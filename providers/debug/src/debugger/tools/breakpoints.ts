import type { CallContext, Client, Preparation, Tool } from '@vscode-mcp/api';
import { unsavedFiles } from '@vscode-mcp/editor-kit';
import { counted, defineTool, Needed, Optional } from '@vscode-mcp/base';
import { lines } from '../../common/text';
import type { BreakpointEntry, BreakpointOptions, Breakpoints } from '../breakpoints/breakpoints';
import { checkLine } from '../breakpoints/check-line';
import { describeBreakpoint, describeOptions, describePlace } from '../breakpoints/describe';
import type { Debugging } from '../debugging';
import { EXCEPTION_MODES, filtersFor, type ExceptionMode } from '../internals/exception-filters';
import { fileKey, type BreakpointPlace } from '../session/bindings';

class BreakpointsInput {
  @Needed(['add', 'remove', 'list', 'clear'])
  action!: 'add' | 'remove' | 'list' | 'clear';

  @Optional('non-empty string')
  file?: string;

  @Optional('from 1')
  line?: number;

  @Optional('non-empty string', 'In place of file and line. Not for JavaScript.')
  function?: string;

  @Optional('string')
  condition?: string;

  @Optional('string', 'Such as "3" or ">= 3".')
  hit_condition?: string;

  @Optional('string', 'Logs instead of stopping; {x} is evaluated.')
  log_message?: string;

  @Optional(EXCEPTION_MODES, 'Stops where these are thrown.')
  exceptions?: ExceptionMode;

  @Optional('boolean', "clear removes the user's too.")
  include_user?: boolean;
}

export function breakpointsTool(debugging: Debugging): Tool {
  return defineTool({
    name: 'debug_breakpoints',
    description:
      "Adds, removes or lists the editor's breakpoints, with whether and where each is bound. clear removes those that agents set.",
    effect: 'execute',
    input: BreakpointsInput,
    prepare,
    async run(input, call) {
      const { action, exceptions, include_user } = input;
      const { breakpoints } = debugging;
      const file = input.file && call.resolvePath(input.file);
      if (action === 'list') return list(debugging, file, call);
      if (action === 'clear')
        return clearBreakpoints(breakpoints, call.client, { file, include_user });

      const place = placeOf(input, call);
      const result =
        place &&
        (await (action === 'add'
          ? add(debugging, place, optionsOf(input), call)
          : remove(debugging, place, call)));
      if (!exceptions) return result!;
      await breakpoints.setExceptions(action === 'add' ? exceptions : undefined);
      return lines(result, describeExceptions(debugging) ?? 'No longer stopping on exceptions.');
    },
  });
}

export async function clearBreakpoints(
  breakpoints: Breakpoints,
  client: Client,
  { file, include_user }: { file?: string; include_user?: boolean } = {},
): Promise<string> {
  const entries = inFile(breakpoints.list(), file);
  const users = include_user ? [] : entries.filter(({ byAgent }) => !byAgent);
  const inUse = include_user
    ? []
    : entries.filter((each) => each.byAgent && breakpoints.servesAnother(each, client));
  const removed = entries.filter((each) => !users.includes(each) && !inUse.includes(each));
  await Promise.all([breakpoints.remove(removed), !file && breakpoints.setExceptions(undefined)]);
  const sentences = [
    `Removed ${counted(removed.length, 'breakpoint')}.`,
    users.length > 0 && `Kept ${users.length} of the user's.`,
    inUse.length > 0 && `Kept ${inUse.length} that another agent is debugging with.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

function prepare(input: BreakpointsInput, context: CallContext): Preparation {
  const { action, file, exceptions, include_user } = input;
  if (action === 'list') return { effect: 'read' };
  if (action === 'clear') {
    if (input.line !== undefined || input.function !== undefined) {
      throw new Error('clear takes no line or function. Use remove for one breakpoint.');
    }
    const whose = include_user ? 'all breakpoints, yours too' : 'the breakpoints that agents set';
    return { effect: 'write', summary: `Remove ${whose}${file ? `, in ${file}` : ''}` };
  }
  const place = placeOf(input, context);
  // The debugger evaluates each of these in the program.
  const code = action === 'add' ? describeOptions(optionsOf(input)) : '';
  if (code && !place)
    throw new Error('A condition or log message needs file and line, or function.');
  const verb = action === 'add' ? 'Add' : 'Remove';
  const summary = lines(
    place && `${verb} a breakpoint at ${describePlace(place, context)}${code}`,
    exceptions && `${verb} a breakpoint on ${exceptions} exceptions`,
  );
  return { effect: code ? 'execute' : 'write', summary };
}

function placeOf(
  input: BreakpointsInput,
  { resolvePath }: CallContext,
): BreakpointPlace | undefined {
  const { action, file, line, function: name, exceptions } = input;
  if (name === undefined && file !== undefined && line !== undefined) {
    return { file: resolvePath(file), line };
  }
  if (file === undefined && line === undefined) {
    if (name !== undefined) return { name };
    if (exceptions) return undefined;
  }
  throw new Error(`${action} needs either file and line, or function, or exceptions.`);
}

function optionsOf({ condition, hit_condition, log_message }: BreakpointsInput): BreakpointOptions {
  return {
    condition: condition || undefined,
    hitCondition: hit_condition || undefined,
    logMessage: log_message || undefined,
  };
}

function sameOptions(a: BreakpointOptions, b: BreakpointOptions): boolean {
  const keys = ['condition', 'hitCondition', 'logMessage'] as const;
  return keys.every((key) => (a[key] || '') === (b[key] || ''));
}

async function add(
  { breakpoints, runs }: Debugging,
  place: BreakpointPlace,
  options: BreakpointOptions,
  call: CallContext,
): Promise<string> {
  if ('file' in place) await checkLine(place);
  const describe = (entry: BreakpointEntry): string =>
    describeBreakpoint(entry, runs.untraced, call);
  const existing = breakpoints.at(place);
  const twin = existing.find((each) => each.enabled && sameOptions(each, options));
  if (twin) {
    breakpoints.claim(twin.breakpoint, call.client);
    return `Already set: ${describe(twin)}`;
  }
  const users = existing.find(({ byAgent }) => !byAgent);
  if (users) {
    throw new Error(
      `The user has another breakpoint there, and a line holds one: ${describe(users)}. Choose another line, or remove theirs first.`,
    );
  }

  await breakpoints.add(place, options, existing, call.client);
  const file = 'file' in place ? place.file : '';
  const isUnsaved = file !== '' && unsavedFiles([file]).length > 0;
  const optionCount = Object.values(options).filter(Boolean).length;
  return lines(
    ...breakpoints
      .at(place)
      .map((each) => `${existing.length > 0 ? 'Changed' : 'Added'} ${describe(each)}`),
    isUnsaved && '[this file has unsaved changes; lines count as they are on disk]',
    optionCount > 1 &&
      /\.[cm]?[jt]sx?$/.test(file) &&
      '[the JavaScript debugger uses only the first of condition, log_message and hit_condition]',
  );
}

async function remove(
  debugging: Debugging,
  place: BreakpointPlace,
  call: CallContext,
): Promise<string> {
  const entries = debugging.breakpoints.at(place);
  const where = describePlace(place, call);
  if (entries.length === 0) {
    throw new Error(`There is no breakpoint at ${where}.\n${list(debugging, undefined, call)}`);
  }
  await debugging.breakpoints.remove(entries);
  return `Removed ${entries.some(({ byAgent }) => !byAgent) ? "the user's" : 'the'} breakpoint at ${where}.`;
}

function list(debugging: Debugging, file: string | undefined, call: CallContext): string {
  const rows = inFile(debugging.breakpoints.list(), file).map((entry) =>
    describeBreakpoint(entry, debugging.runs.untraced, call),
  );
  return lines(...rows, describeExceptions(debugging)) || 'No breakpoints.';
}

function describeExceptions({ breakpoints: { exceptions }, runs }: Debugging): string | undefined {
  const unable = runs.untraced.filter(
    ({ root }) => root.started && filtersFor(exceptions, root.capabilities).length === 0,
  );
  const caveat = unable.map(({ label }) => ` The debugger of ${label} cannot.`).join('');
  return exceptions && `Stopping on ${exceptions} exceptions.${caveat}`;
}

function inFile(entries: BreakpointEntry[], file: string | undefined): BreakpointEntry[] {
  if (file === undefined) return entries;
  return entries.filter(({ place }) => 'file' in place && fileKey(place.file) === fileKey(file));
}
