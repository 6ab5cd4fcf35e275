// A start as the person reads it, and as the command rules judge it.
import type { PlannedCommand, Preparation } from '@vscode-mcp/api';
import { isInside, isObject, withSlashes } from '@vscode-mcp/base';
import path from 'node:path';
import type { Configuration } from '../../common/configuration';
import { commandLine, lines } from '../../common/text';
import { absolutePath, withKnownVariables } from '../../common/variables';
import { isNodeDebugger } from '../../internals/js-debug';
import { commandsOf, type PlannedTask } from '../../tasks/planned-task';
import { isDelve, isLldb } from '../session/native';
import type { Launches, LaunchTarget } from './plan';

/** For what a debugger runs that no command line tells in full. No rule allows it, but a `deny` sees it. */
export const DEBUGGER = 'debugger';

/** Attributes that the command line, or another part of the request, stands for. */
const SHOWN = new Set(
  'type name request program args cwd env environment runtimeExecutable runtimeArgs preLaunchTask postDebugTask'.split(
    ' ',
  ),
);
/** Attributes that run nothing. */
const HARMLESS = new Set(
  'console internalConsoleOptions outputCapture outputMode skipFiles outFiles sourceMaps smartStep stopOnEntry justMyCode presentation mode dlvCwd'.split(
    ' ',
  ),
);

export function approvalFor({
  targets,
  task,
  test,
}: Launches): Pick<Preparation, 'commands' | 'summary'> {
  if (test) return { summary: `Debug ${test.description}` };
  const before = [...new Set([task, ...targets.map((each) => each.task)])];
  const after = targets.map((each) => each.taskAfter);
  const named = (tasks: (PlannedTask | undefined)[], when: string): string[] => [
    ...new Set(tasks.flatMap((each) => (each ? `${when}, the task "${each.name}"` : []))),
  ];
  return {
    commands: [
      ...before.flatMap(commandsOf),
      ...targets.map((each) => each.command ?? launchCommand(each)),
      ...after.flatMap(commandsOf),
    ],
    summary: lines(
      ...named(before, 'First'),
      ...targets.map(inWords),
      ...named(after, 'Afterwards'),
    ),
  };
}

/** The command that does what a configuration does, but for the debugger. */
function launchCommand({ configuration, variables }: LaunchTarget): PlannedCommand {
  const {
    type,
    request,
    program,
    args = [],
    runtimeArgs = [],
    cwd = '${workspaceFolder}',
  } = configuration;
  if (request === 'attach')
    return { command: commandLine([String(type), 'attach']), shell: DEBUGGER };

  const directory = absolutePath(cwd, variables.folder, variables);
  const runtime = runtimeOf(configuration);
  const file = absolutePath(program, directory, variables);
  const isNear = file && directory && isInside(file, directory);
  const near = isNear && withSlashes(path.relative(directory, file));
  // Without `./`, Go takes a folder for an import path, and a shell looks for a program on the PATH.
  const needsDot = !runtime?.length || isDelve(String(type)) || String(near).startsWith('-');
  const shown = typeof near === 'string' ? (needsDot ? `./${near}` : near) : (file ?? program);
  const words = [runtime ?? [], runtimeArgs, shown ?? [], args]
    .flat()
    .map((word) => withKnownVariables(String(word), variables));

  const isWhole =
    runtime !== undefined &&
    directory !== undefined &&
    [args, runtimeArgs].every(Array.isArray) &&
    otherAttributes(configuration).length === 0 &&
    !words.some((word) => word.includes('${'));
  const env = variablesOf(configuration);
  return {
    command: commandLine(words.length > 0 ? words : [String(type)]),
    cwd: directory,
    ...(!isWhole && { shell: DEBUGGER }),
    ...(Object.keys(env).length > 0 && { env }),
  };
}

/** The words before the program, where they are known. */
function runtimeOf({
  type,
  runtimeExecutable,
  runtimeArgs,
  mode,
}: Configuration): string[] | undefined {
  if (isNodeDebugger(String(type))) return [String(runtimeExecutable ?? 'node')];
  // The other debuggers ignore these, so the line would tell of a program that does not run.
  if (runtimeExecutable !== undefined || runtimeArgs !== undefined) return undefined;
  if (type === 'debugpy') return ['python'];
  if (isLldb(String(type))) return [];
  if (!isDelve(String(type))) return undefined;
  return new Map([
    ['debug', ['go', 'run']],
    ['test', ['go', 'test']],
    ['exec', []],
  ]).get(String(mode));
}

function otherAttributes(configuration: Configuration): [string, unknown][] {
  return Object.entries(configuration).filter(([key]) => !SHOWN.has(key) && !HARMLESS.has(key));
}

/** Debuggers take an object, a list of `NAME=value`, or a list of names and values. */
function variablesOf({ env, environment }: Configuration): Record<string, string> {
  const pairs = [env ?? [], environment ?? []].flatMap((given): unknown[][] => {
    if (isObject(given)) return Object.entries(given);
    return [given]
      .flat()
      .map((item) => (isObject(item) ? [item.name, item.value] : String(item).split(/=(.*)/s)));
  });
  return Object.fromEntries(pairs.map(([name, value]) => [String(name), String(value ?? '')]));
}

function inWords({ configuration, command }: LaunchTarget): string {
  const { type, name, request } = configuration;
  if (command) return `Run it in the ${type} debugger`;
  const spelt = (value: unknown): string => {
    if (Array.isArray(value)) return value.map(spelt).join(', ');
    if (!isObject(value)) return String(value);
    return `(${Object.entries(value)
      .map(([key, item]) => `${key}: ${spelt(item)}`)
      .join(', ')})`;
  };
  // An attach has no command line to show its program.
  const attached =
    request === 'attach' ? Object.entries(configuration).filter(([key]) => key === 'program') : [];
  return lines(
    `${request === 'attach' ? 'Attach' : 'Run'} "${name}" ${request === 'attach' ? 'to' : 'in'} the ${type} debugger`,
    ...[...attached, ...otherAttributes(configuration)].map(
      ([key, value]) => `  ${key}: ${spelt(value)}`,
    ),
  );
}
