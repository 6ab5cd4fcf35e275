import { EXECUTE, finishCommand, nameCommand, PROMPT_END } from '../internals/editor-sequences';
import { marker } from './markers';

/** Holds the path of the command file, which keeps the line that we type short. */
export const RUN_VARIABLE = 'VSMCP_RUN';

export interface ScriptContext {
  readonly key: string;
  /** Whether the editor's shell integration is loaded beside our hooks. */
  readonly integrated: boolean;
  /** A private folder, which holds the files below and those of `Startup`. */
  readonly folder: string;
  readonly setupFile: string;
  readonly runFile: string;
  /** Where the shell writes the number of each run that it starts. */
  readonly startedFile: string;
  /** Variables to set after the person's rc files. */
  readonly exports: Readonly<Record<string, string>>;
}

export interface RunText {
  readonly number: number;
  readonly command: string;
  /** What the tab shows in place of the line that we type. */
  readonly heading: string;
  /** One line, escaped for the editor's command history. */
  readonly label: string;
}

/** How to start a shell so that it reads the person's rc files and then our setup. */
export interface Startup {
  readonly args: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  readonly files?: Readonly<Record<string, string>>;
  /** The editor picks the arguments here, so this line must be typed to load the setup. */
  readonly typed?: string;
}

/** All that differs from one shell language to another. */
export interface Dialect {
  /** The keys that clear a half-typed line and run the command file. */
  readonly runKeys: string;
  /** Whether its prompt blocks on a query. If not, an answer after our keys reaches the command. */
  readonly promptAwaitsAnswers: boolean;
  startup(context: ScriptContext, args: readonly string[], env: NodeJS.ProcessEnv): Startup;
  /** Defines the hooks that print our markers. */
  setup(context: ScriptContext): string;
  /** Runs one command, at most once, in the shell's own scope. */
  run(context: ScriptContext, run: RunText): string;
}

/** A space to kill, as readline beeps at an empty line; then end of line, and kill line. */
export const CLEAR_LINE = ' \x05\x15';

/** Removes the setup line from the tab. */
export const CLEAR_SCREEN = '\x1b[H\x1b[2J\x1b[3J';

/** What the hooks print. Each `%s` stands for the values named, in order. */
export function formats({ key, integrated }: ScriptContext): {
  /** Folder name, heading, run number, columns, rows. */
  begin: string;
  /** Working directory, status. */
  end: string;
  /** Label. Only with integration. */
  name: string;
  /** Status. Only with integration. */
  finish: string;
  /** Working directory, status. */
  prompt: string;
  /** Status. */
  exit: string;
  ready: string;
  jobs: string;
} {
  const [promptEnd, execute] = integrated ? [PROMPT_END, EXECUTE] : ['', ''];
  const eraseTypedLine = '\r\x1b[A\x1b[J';
  const heading = `\x1b[0;2m%s $\x1b[0m ${promptEnd}%s\r\n`;
  const cwd = marker(key, 'cwd', '%s');
  return {
    begin: eraseTypedLine + heading + execute + marker(key, 'begin', '%s;%s;%s'),
    end: cwd + marker(key, 'end', '%s'),
    name: nameCommand('%s'),
    finish: finishCommand('%s'),
    prompt: cwd + marker(key, 'prompt', '%s'),
    exit: marker(key, 'exit', '%s'),
    ready: marker(key, 'ready'),
    jobs: marker(key, 'jobs'),
  };
}

/** A format for printf that holds no raw escape, so that printing a script imitates nothing. */
export function spelled(format: string): string {
  return format
    .replaceAll('\\', '\\\\')
    .replaceAll('\x1b', '\\033')
    .replaceAll('\x07', '\\007')
    .replaceAll('\r', '\\r')
    .replaceAll('\n', '\\n');
}
