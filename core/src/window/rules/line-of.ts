import type { PlannedCommand } from '@vscode-mcp/api';
import { asBash, hasCommonLanguage } from './other-shells';
import { readLine, type ShellLine } from './shell-line';
import { programOf } from './words';

export interface PlannedLine extends ShellLine {
  /** The shell's name, such as `pwsh`. */
  readonly shell: string;
  /** The shell may take it for something other than we did. */
  readonly isForeign: boolean;
}

/** One decision asks several times. */
const lines = new WeakMap<PlannedCommand, PlannedLine>();

export function lineOf(planned: PlannedCommand): PlannedLine {
  if (!lines.has(planned)) lines.set(planned, read(planned));
  return lines.get(planned)!;
}

function read({ command, shell: file = 'sh', stdin }: PlannedCommand): PlannedLine {
  const shell = programOf(file);
  if (/^(bash|sh|dash|ash)$/.test(shell)) {
    const line = readLine(command, shell === 'bash' ? 'bash' : 'sh', stdin);
    return { ...line, shell, isForeign: false };
  }
  const common = asBash(command, shell);
  if (common !== undefined) return { ...readLine(common, 'bash', stdin), shell, isForeign: false };
  const obstacle = hasCommonLanguage(shell)
    ? `uses more of ${shell} than plain words, simple quotes and operators, which is all that rules can read`
    : `is for ${shell}, whose commands rules cannot read`;
  return { ...readLine(command, 'sh', stdin), obstacle, shell, isForeign: true };
}
