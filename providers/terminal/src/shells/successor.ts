// A start-up file may turn the shell into another program, as `exec zsh` in .bashrc does.
import { realPath } from '@vscode-mcp/base';
import { isShell, programName, type Shell } from './find-shell';
import { sh } from './posix';

const MULTIPLEXER = /^(tmux|screen|zellij|byobu)\b/;
const OTHER_SHELL = /^(nu|xonsh|elvish|t?csh)$/;

/** A process's words, the program first. */
export type CommandLine = readonly string[];

/**
 * The program that has the terminal in place of the shell. A start-up file's question is none.
 * @param own What the shell's process is now.
 * @param jobs The other processes that have the terminal.
 */
export function successorOf(
  shell: Pick<Shell, 'path' | 'dialect'>,
  args: readonly string[],
  own: CommandLine,
  jobs: readonly CommandLine[],
): string | undefined {
  const name = nameOf(own);
  const isSameProgram = [shell.path, realPath(shell.path)].map(programName).includes(name);
  // A wrapper script is meant to become a POSIX shell.
  const isWrapped = shell.dialect === sh && /^(ba|da|a|m?k)?sh$|^busybox$/.test(name);
  const isOurs = isWrapped || (isSameProgram && own.join(' ').endsWith(args.join(' ')));
  if (name && !isOurs) return programOf(own);
  const job = jobs.find((line) => {
    const isBare = line.slice(1).every((word) => /^(-[il]+|--login|--interactive)$/.test(word));
    const isSubshell = line.join(' ') === own.join(' ');
    const isInteractive = isBare && (isShell(nameOf(line)) || OTHER_SHELL.test(nameOf(line)));
    return !isSubshell && (isInteractive || MULTIPLEXER.test(nameOf(line)));
  });
  return job && programOf(job);
}

/** A login shell puts a dash before its name. */
function programOf([program = '']: CommandLine): string {
  return program.replace(/^-/, '');
}

function nameOf(line: CommandLine): string {
  return programName(programOf(line));
}
