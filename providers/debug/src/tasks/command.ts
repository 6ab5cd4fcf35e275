// A task as the person reads it, and as the command rules judge it.
import type { PlannedCommand } from '@vscode-mcp/api';
import * as vscode from 'vscode';
import { commandLine } from '../common/text';
import { absolutePath, withKnownVariables } from '../common/variables';

export function commandOf(
  { execution, definition }: vscode.Task,
  folder: string | undefined,
): PlannedCommand | undefined {
  if (!execution) return undefined;
  if (execution instanceof vscode.CustomExecution) {
    return { command: commandLine(Object.values(definition).map(String)), shell: 'extension' };
  }
  const known = (text: string): string => withKnownVariables(text, { folder });
  const { cwd = '${workspaceFolder}', env = {} } = execution.options ?? {};
  const directory = absolutePath(cwd, folder, { folder, inputs: [] });
  const [command, shell] =
    execution instanceof vscode.ProcessExecution
      ? [commandLine([execution.process, ...execution.args].map(known)), undefined]
      : [lineOf(execution, known), execution.options?.executable ?? vscode.env.shell];
  // The editor fills these in after the rules have judged, or runs the line in another way.
  const isOpen = command.includes('${') || !directory || 'shellArgs' in (execution.options ?? {});
  return {
    command,
    cwd: directory,
    shell: isOpen ? 'task' : shell,
    ...(Object.keys(env).length > 0 && { env }),
  };
}

/** The editor quotes only the words that ask for it, or that hold a space. */
function lineOf(
  { commandLine: line, command, args = [] }: vscode.ShellExecution,
  known: (text: string) => string,
): string {
  if (line !== undefined) return known(line);
  const word = (part: string | vscode.ShellQuotedString = ''): string => {
    const text = known(typeof part === 'object' ? part.value : part);
    if (typeof part === 'object' && part.quoting === vscode.ShellQuoting.Weak) return `"${text}"`;
    return typeof part === 'object' || /^[^'"]* [^'"]*$/.test(text) ? commandLine([text]) : text;
  };
  return [command, ...args].map(word).join(' ');
}
