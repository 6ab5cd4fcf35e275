import { realPath } from '@vscode-mcp/kit';
import { accessSync, closeSync, constants, openSync, readSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Dialect } from './dialect';
import { fish } from './fish';
import { bash, sh, zsh } from './posix';
import { powershell } from './powershell';

export interface Shell {
  readonly path: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly dialect: Dialect;
  /** Whether the editor loads its shell integration into it. */
  readonly integrates: boolean;
}

/** An entry of the editor's `terminal.integrated.profiles` setting. */
export interface Profile {
  readonly path?: string | readonly string[];
  readonly source?: string;
  readonly args?: string | readonly string[];
  readonly env?: Readonly<Record<string, string | null>>;
}

export type Profiles = Readonly<Record<string, Profile | null>>;

const DIALECTS = new Map<string, Dialect>([
  ...Object.entries({ bash, zsh, fish, pwsh: powershell, powershell }),
  ...['sh', 'dash', 'ash', 'busybox', 'ksh', 'mksh'].map((name) => [name, sh] as const),
]);

/** Where the editor looks for the profiles that name a source in place of a path. */
const SOURCES: Record<string, string[]> = {
  PowerShell: ['pwsh', 'powershell'],
  'Git Bash': ['${env:ProgramFiles}\\Git\\bin\\bash.exe'],
};

/**
 * @param name A profile's name, a program on PATH, or an absolute path.
 * @throws If that is no shell that we can drive, with those that are.
 */
export function findShell(name: string, profiles: Profiles): Shell {
  const shell = lookUp(name, profiles);
  if (shell) return shell;
  const problem = findProgram(name) ? 'is not a supported shell' : 'was not found';
  const choices = [...new Set([...Object.keys(profiles), ...DIALECTS.keys()])].filter((choice) =>
    lookUp(choice, profiles),
  );
  throw new Error(
    `The shell "${name}" ${problem}. Give one of these, or its path: ${choices.join(', ')}.`,
  );
}

/** The first of the person's own choices that we can drive, else a common shell. */
export function defaultShell(
  preferred: readonly (string | undefined)[],
  profiles: Profiles,
): Shell {
  const common = process.platform === 'win32' ? ['pwsh', 'powershell'] : ['bash'];
  for (const name of [...preferred, ...common]) {
    const shell = name && lookUp(name, profiles);
    if (shell) return shell;
  }
  return findShell('sh', profiles);
}

/** The variables of a setting or a profile that have a value, with `${env:NAME}` filled in. */
export function variablesOf(env: Profile['env'] = {}): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value === null ? [] : [[name, expand(value)]])),
  );
}

function lookUp(name: string, profiles: Profiles): Shell | undefined {
  const profile = (Object.hasOwn(profiles, name) && profiles[name]) || {};
  const file = [profile.path ?? SOURCES[profile.source ?? ''] ?? name]
    .flat()
    .map((candidate) => findProgram(expand(candidate)))
    .find(Boolean);
  if (!file) return undefined;
  const program = programName(file);
  const dialect =
    DIALECTS.get(program) ??
    DIALECTS.get(programName(realPath(file))) ??
    (isShellScript(file) ? sh : undefined);
  if (!dialect) return undefined;
  const args = [profile.args ?? (program === 'busybox' ? 'ash' : [])].flat();
  return {
    path: file,
    args,
    env: variablesOf(profile.env),
    dialect,
    integrates:
      dialect !== sh &&
      DIALECTS.has(program) &&
      args.every((arg) => /^(-[il]|--?login|--interactive|-nologo)$/i.test(arg)),
  };
}

function expand(text: string): string {
  return text.replace(/\$\{env:([^}]+)\}/g, (_, name: string) => process.env[name] ?? '');
}

function programName(file: string): string {
  return path
    .basename(file)
    .toLowerCase()
    .replace(/\.exe$/, '');
}

function findProgram(name: string): string | undefined {
  const folders = path.isAbsolute(name) ? [''] : (process.env.PATH ?? '').split(path.delimiter);
  const names = process.platform === 'win32' ? [`${name}.exe`, name] : [name];
  return folders
    .flatMap((folder) => names.map((each) => path.join(folder, each)))
    .find((file) => path.isAbsolute(file) && isExecutable(file));
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Such a script is taken to be a wrapper that starts a POSIX shell. */
function isShellScript(file: string): boolean {
  const start = Buffer.alloc(64);
  try {
    const descriptor = openSync(file, 'r');
    readSync(descriptor, start);
    closeSync(descriptor);
  } catch {
    return false;
  }
  return /^#!.*\b(ba|da)?sh\b/.test(start.toString('latin1'));
}
