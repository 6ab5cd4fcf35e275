import { existsSync } from 'node:fs';
import path from 'node:path';

const POSIX_SHELLS = /^(sh|bash|dash|ash|zsh|ksh|mksh|yash)$/;

export interface Invocation {
  readonly file: string;
  readonly args: readonly string[];
  readonly windowsVerbatimArguments?: boolean;
}

/** Agents write POSIX syntax, so a user's fish or nushell gives way to `sh`. */
export function shellInvocation(
  command: string,
  platform: NodeJS.Platform = process.platform,
  env: NodeJS.ProcessEnv = process.env,
): Invocation {
  if (platform === 'win32') {
    // cmd.exe would run the first line alone, and report success.
    if (/[\r\n]/.test(command.trim())) {
      throw new Error('cmd.exe takes one line. Join the commands with &&, or write a script file.');
    }
    const args = ['/d', '/s', '/c', `"${command.trim()}"`];
    return { file: env.ComSpec ?? 'cmd.exe', args, windowsVerbatimArguments: true };
  }
  const { SHELL: shell = '' } = env;
  const isUsable = POSIX_SHELLS.test(path.posix.basename(shell)) && existsSync(shell);
  // The space keeps a command that starts with `-` or `+` from being read as an option.
  return { file: isUsable ? shell : '/bin/sh', args: ['-c', command.replace(/^[-+]/, ' $&')] };
}
