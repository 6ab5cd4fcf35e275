import { isProgram, realPath } from '@vscode-mcp/base';
import { closeSync, openSync, readSync } from 'node:fs';
import path from 'node:path';
import type { Dialect } from './dialect';
import { fish } from './fish';
import { bash, sh, zsh } from './posix';
import { powershell } from './powershell';
import { expand, expandAll, type Variables } from './variables';

export interface Shell {
  readonly path: string;
  readonly args: readonly string[];
  readonly env: Variables;
  readonly dialect: Dialect;
  /** Whether the editor loads its shell integration into it. */
  readonly integrates: boolean;
}

/** An entry of the editor's `terminal.integrated.profiles` setting. */
export interface Profile {
  readonly path?: string | readonly string[];
  readonly source?: string;
  readonly args?: string | readonly string[];
  readonly env?: Variables;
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
 * @param folder What `${workspaceFolder}` stands for.
 * @throws If that is no shell that we can drive, with those that are.
 */
export function findShell(name: string, profiles: Profiles, folder?: string): Shell {
  const shell = lookUp(name, profiles, folder);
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
  folder?: string,
): Shell {
  const common = process.platform === 'win32' ? ['pwsh', 'powershell'] : ['bash'];
  for (const name of [...preferred, ...common]) {
    const shell = name && lookUp(name, withProfileFor(name, profiles), folder);
    if (shell) return shell;
  }
  return findShell('sh', profiles, folder);
}

/** The editor starts the system's shell as the profile of its name: on macOS, as a login shell. */
function withProfileFor(name: string, profiles: Profiles): Profiles {
  if (!path.isAbsolute(name)) return profiles;
  return { [name]: { ...profiles[programName(name)], path: name } };
}

export function lookUp(name: string, profiles: Profiles, folder?: string): Shell | undefined {
  const profile = (Object.hasOwn(profiles, name) && profiles[name]) || {};
  const file = [profile.path ?? SOURCES[profile.source ?? ''] ?? name]
    .flat()
    .map((candidate) => findProgram(expand(candidate, folder)))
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
    env: expandAll(profile.env, folder),
    dialect,
    integrates:
      dialect !== sh &&
      DIALECTS.has(program) &&
      args.every((arg) => /^(-[il]|--?login|--interactive|-nologo)$/i.test(arg)),
  };
}

export function isShell(name: string): boolean {
  return DIALECTS.has(name);
}

export function programName(file: string): string {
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
    .find((file) => path.isAbsolute(file) && isProgram(file));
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
