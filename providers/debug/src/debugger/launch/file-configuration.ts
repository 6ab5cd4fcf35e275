// From a file to a configuration that runs it and captures all that it prints.
import { realPath, shellQuote } from '@vscode-mcp/base';
import { createReadStream, existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Configuration } from '../../common/configuration';
import type { InstalledDebugger } from './debuggers';

/** The first bytes of ELF, Mach-O and Windows programs. */
const EXECUTABLE = /^(7f454c46|c[ef]faedfe|cafebabe|4d5a)/;
/** Languages whose debuggers take a built program, each with a compiler that takes `-g` and `-o`. */
const COMPILERS = new Map([
  ...Object.entries({ c: 'cc', cpp: 'c++', rust: 'rustc', swift: 'swiftc', 'objective-c': 'cc' }),
  ...'objective-cpp cuda-cpp zig d ada fortran nim csharp fsharp'
    .split(' ')
    .map((language) => [language, ''] as const),
]);

export const NODE = { type: 'node', outputCapture: 'std', skipFiles: ['<node_internals>/**'] };

export interface InstalledSupport {
  readonly debuggers: readonly InstalledDebugger[];
  languageOf(file: string): Promise<string>;
}

/** @throws If the file cannot be started as it is, with a configuration that can. */
export async function configurationFor(
  file: string,
  cwd: string,
  { debuggers, languageOf }: InstalledSupport,
): Promise<Configuration> {
  const name = path.basename(file);
  const common = { name, request: 'launch', program: file, cwd, console: 'internalConsole' };
  const node = { ...common, ...NODE };
  if (/\.[cm]?js$/i.test(file)) return node;
  // With the flag, the stack of a crash names the sources.
  if (/\.([cm]?ts|[jt]sx)$/i.test(file)) return { ...node, runtimeArgs: ['--enable-source-maps'] };

  const isBuilt = await isExecutable(file);
  const language = isBuilt ? 'c' : await languageOf(file);
  if (language === 'javascript') return node;
  const handlers = debuggers.filter(({ languages }) => languages.includes(language));
  const handler = handlers.find(({ type }) => type === 'debugpy') ?? handlers[0];
  if (!handler) {
    const kind = isBuilt ? 'a native program' : `whose language is ${language}`;
    throw new Error(
      `No installed debugger handles ${name}, ${kind}. Ask the user to install one, or give config.`,
    );
  }

  const { type, needs } = handler;
  if (isBuilt) return { name, type, request: 'launch', program: file, cwd };
  if (language === 'go') return { ...common, type, ...(await goAttributes(file, type)) };
  if (COMPILERS.has(language)) throw mustBeBuilt(file, COMPILERS.get(language)!, { type, cwd });
  if (!needs) return { ...common, type };
  const blanks = Object.fromEntries(needs.map((key) => [key, '…']));
  throw refusal(`The "${type}" debugger does not start a file. Fill this in`, { ...blanks, type });
}

export async function isExecutable(file: string): Promise<boolean> {
  return EXECUTABLE.test((await firstBytes(file, 4)).toString('hex'));
}

export function firstBytes(file: string, count: number): Promise<Buffer> {
  return buffer(createReadStream(file, { end: count - 1 }));
}

/** Go builds a package, and from within its module. */
async function goAttributes(file: string, type: string): Promise<Configuration> {
  const source = await readFile(file, 'utf8');
  const folder = path.dirname(realPath(file));
  const build = { program: folder, dlvCwd: folder, outputMode: 'remote' };
  const test = { ...build, mode: 'test', cwd: folder };
  if (file.endsWith('_test.go')) return test;
  if (!/^\uFEFF?package main\b/m.test(source)) {
    throw refusal(
      `${path.basename(file)} is not in package main, so it is no program. Give a file of the program that uses it, or run its tests`,
      { type, ...test },
    );
  }
  const standsAlone = /^\/\/go:build ignore\b/m.test(source) || !isInModule(folder);
  return { ...build, mode: 'debug', ...(standsAlone && { program: realPath(file) }) };
}

function isInModule(folder: string): boolean {
  const parent = path.dirname(folder);
  return existsSync(path.join(folder, 'go.mod')) || (parent !== folder && isInModule(parent));
}

function mustBeBuilt(file: string, compiler: string, configuration: Configuration): Error {
  const { dir, name, base } = path.parse(file);
  const program = path.join(dir, process.platform === 'win32' ? `${name}.exe` : name);
  const example =
    compiler && ` (on its own: ${compiler} -g ${shellQuote(file)} -o ${shellQuote(program)})`;
  return refusal(
    `${base} is source code, and its debugger needs a built program. Build it with debug information${example}, and start what was built`,
    { ...configuration, program },
  );
}

function refusal(advice: string, configuration: Configuration): Error {
  return new Error(`${advice}:\ndebug_start ${JSON.stringify({ config: configuration })}`);
}
