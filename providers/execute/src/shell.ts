import { findOnPath, systemProgram } from '@vscode-mcp/base';
import { existsSync } from 'node:fs';
import path from 'node:path';

/** A person's own start-up files may set these up, and they read what agents write for bash. */
const BASH_LIKE = /^(bash|zsh|ksh|mksh|yash)$/;

export interface Invocation {
  readonly file: string;
  readonly args: readonly string[];
  readonly windowsVerbatimArguments?: boolean;
}

export interface Machine {
  readonly platform: NodeJS.Platform;
  readonly env: NodeJS.ProcessEnv;
  exists(file: string): boolean;
}

const HERE: Machine = { platform: process.platform, env: process.env, exists: existsSync };

/** Agents write for bash, so a user's fish, nushell or dash gives way to it. */
export function defaultShell(machine = HERE): string {
  const { platform, env, exists } = machine;
  if (platform === 'win32') return env.ComSpec ?? systemProgram('cmd.exe', env);
  const { SHELL: shell = '' } = env;
  if (BASH_LIKE.test(path.posix.basename(shell)) && exists(shell)) return shell;
  return findBash(machine) ?? '/bin/sh';
}

/** On Windows, Git's: the `bash` on PATH there leads into WSL. */
function findBash({ platform, env, exists } = HERE): string | undefined {
  if (platform !== 'win32')
    return findOnPath('bash', env, platform, exists) ?? ['/bin/bash'].find(exists);
  const git = findOnPath('git.exe', env, platform, exists);
  const roots = git ? ['..\\..', '..\\..\\..'].map((up) => path.win32.join(git, up)) : [];
  return [...roots, `${env.ProgramFiles ?? 'C:\\Program Files'}\\Git`]
    .map((root) => path.win32.join(root, 'bin\\bash.exe'))
    .find((file) => exists(file));
}

/** For the tool's description. */
export function describeShell(machine = HERE): string {
  const name = path.win32.basename(defaultShell(machine));
  const hasOther = name !== 'bash' && findBash(machine);
  return hasOther ? `${name} (or bash, with shell: "bash")` : name;
}

export function shellInvocation(command: string, wanted?: 'bash', machine = HERE): Invocation {
  const file = wanted ? findBash(machine) : defaultShell(machine);
  if (!file) throw new Error('This machine has no bash. Leave out "shell".');
  if (machine.platform === 'win32' && !wanted) return inCmd(file, command, machine);
  // The space keeps a command that starts with `-` or `+` from being read as an option.
  return { file, args: ['-c', command.replace(/^[-+]/, ' $&')] };
}

/** cmd.exe prints in the code page that it started with, so one sets UTF-8 and starts another. */
function inCmd(file: string, command: string, machine: Machine): Invocation {
  // cmd.exe would run the first line alone, and report success.
  if (/[\r\n]/.test(command.trim())) {
    const other = findBash(machine) ? 'give shell: "bash"' : 'write a script file';
    throw new Error(`cmd.exe takes one line. Join the commands with &&, or ${other}.`);
  }
  const chcp = systemProgram('chcp.com', machine.env);
  // For the first, which must hand it on unread. A caret also breaks the name in `%NAME:a=b%`.
  const escaped = `"${command.trim()}"`.replace(/[\^&|<>()%!":]/g, '^$&');
  const line = `"${chcp}" 65001 <nul >nul 2>&1 & "${file}" /d /s /c ${escaped}`;
  return { file, args: ['/d', '/s', '/c', `"${line}"`], windowsVerbatimArguments: true };
}
