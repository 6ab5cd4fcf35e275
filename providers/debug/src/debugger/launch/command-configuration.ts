// From the words of a command to a configuration that runs them in the right debugger.
import { findOnPath, realPath } from '@vscode-mcp/base';
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Configuration } from '../../common/configuration';
import { clip, commandLine } from '../../common/text';
import {
  configurationFor,
  firstBytes,
  isExecutable,
  NODE,
  type InstalledSupport,
} from './file-configuration';

const NODE_PROGRAMS = /^(node|npm|npx|pnpm|pnpx|yarn|corepack)$/;
const PYTHON = /^python[\d.]*$/;
/** Python's options that take the next word. */
const PYTHON_VALUES = ['-W', '-X', '--check-hash-based-pycs'];
const GO_TEST_FLAG = /^--?(v|short|failfast|(run|skip|count|timeout|bench)(=.*)?)$/s;

/** @throws If no debugger can start the program, with what to give instead. */
export async function configurationForCommand(
  words: readonly string[],
  cwd: string,
  support: InstalledSupport,
): Promise<Configuration> {
  const name = clip(commandLine(words), 60);
  const common = { name, request: 'launch', cwd, console: 'internalConsole' };
  return { ...common, ...(await attributesFor(words, cwd, support)), name };
}

async function attributesFor(
  [program = '', ...args]: readonly string[],
  cwd: string,
  support: InstalledSupport,
): Promise<Configuration> {
  const isPath = /[\\/]/.test(program);
  const name = path.basename(program).replace(/\.(exe|cmd|bat)$/i, '');
  // A bare name means the environment that the person chose for the project, as in their terminal.
  if (/^python3?$/.test(program)) return python(args, cwd);
  if (program === 'pytest') return python(['-m', program, ...args], cwd);
  if (program === 'go') return go(args, cwd);

  const file = programFile(program, isPath ? cwd : undefined);
  if (PYTHON.test(name)) return { ...python(args, cwd), python: file };
  // The debugger follows into each Node process that the program starts.
  const node = { ...NODE, runtimeExecutable: file, runtimeArgs: args };
  if (NODE_PROGRAMS.test(name)) return node;
  if (name === 'pytest') {
    const beside = findOnPath('python', { ...process.env, PATH: path.dirname(file) });
    if (beside) return { ...python(['-m', name, ...args], cwd), python: beside };
  }
  const interpreter = /^#!\s*(?:\S*\/env\s+)?(\S+)/.exec(`${await firstBytes(file, 256)}`)?.[1];
  if (interpreter && PYTHON.test(path.basename(interpreter))) {
    const own = path.isAbsolute(interpreter) && { python: interpreter };
    return { ...python([file, ...args], cwd), ...own };
  }
  if (!(await isExecutable(file))) return node;
  if (isPath) return { ...(await configurationFor(file, cwd, support)), args };
  throw new Error(
    `No debugger follows ${program} into the programs that it starts. Give the command that it would run: one for Node or Python, "go run", "go test", or the path of a built program.`,
  );
}

/** @param cwd Where a path starts from. Without it, the name is looked up on the PATH. */
function programFile(program: string, cwd: string | undefined): string {
  const file = cwd && path.resolve(cwd, program);
  const found = file
    ? findOnPath(path.basename(file), { ...process.env, PATH: path.dirname(file) })
    : findOnPath(program);
  if (found) return found;
  if (file && existsSync(file)) throw new Error(`${file} is not executable. Give it as file.`);
  throw new Error(
    file
      ? `The program ${file} does not exist. Build it, or mend the command.`
      : `${program} is not on the editor's PATH. Give its path, or start it with npx or "python -m".`,
  );
}

function python(words: readonly string[], cwd: string): Configuration {
  const isOption = (word = ''): boolean => /^-[^mc]/.test(word);
  let at = 0;
  while (isOption(words[at])) at += PYTHON_VALUES.includes(words[at]!) ? 2 : 1;
  const [first = '', ...rest] = words.slice(at);
  const common = { type: 'debugpy', ...(at > 0 && { pythonArgs: words.slice(0, at) }) };
  if (first && !first.startsWith('-'))
    return { ...common, program: path.resolve(cwd, first), args: rest };
  const [value, ...args] = first.length > 2 ? [first.slice(2), ...rest] : rest;
  if (value === undefined) throw new Error('Give Python a script, or a module with -m.');
  return { ...common, [first.startsWith('-m') ? 'module' : 'code']: value, args };
}

/** delve builds the package itself, and runs the tests' own program, whose flags start `-test.`. */
function go([job, ...words]: readonly string[], cwd: string): Configuration {
  const refusal = new Error(
    'Of Go\'s commands, the debugger takes "go run PATH [arguments]" and "go test [PATH]" for one package, with -run, -skip, -bench, -count, -timeout, -short, -failfast and -v. For more, give config.',
  );
  const built = (target = '.'): { program: string; dlvCwd: string } & Configuration => {
    const program = realPath(path.resolve(cwd, target));
    if (target.endsWith('...') || !existsSync(program)) throw refusal;
    const dlvCwd = program.endsWith('.go') ? path.dirname(program) : program;
    return { type: 'go', program, dlvCwd, outputMode: 'remote' };
  };
  if (job === 'run' && words[0] && !words[1]?.endsWith('.go'))
    return { ...built(words[0]), mode: 'debug', args: words.slice(1) };
  if (job !== 'test') throw refusal;

  const [args, packages]: [string[], string[]] = [[], []];
  for (let at = 0; at < words.length; at++) {
    const [, flag, takesValue, value] = GO_TEST_FLAG.exec(words[at]!) ?? [];
    if (!flag) packages.push(words[at]!);
    else args.push(`-test.${flag}${takesValue && !value ? `=${words[++at] ?? ''}` : ''}`);
  }
  if (packages.length > 1) throw refusal;
  const target = built(packages[0]);
  return { ...target, mode: 'test', cwd: target.dlvCwd, args };
}
