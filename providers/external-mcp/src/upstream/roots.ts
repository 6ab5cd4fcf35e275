// Some servers use their roots in place of the folders in their arguments, so roots must not be wider.
import { attempt, isInside, realPath } from '@vscode-mcp/base';
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Folder } from '../config/definitions';
import type { StdioTarget } from '../config/entry';

const LAUNCHER = /^(node|npx|npm|pnpm|bunx?|python[\d.]*|uvx?|poetry|go)(\.exe|\.cmd)?$/i;
const LAUNCHER_WORD = /^(run|exec|-y|--yes)$/;
const CODE_FOLDER_OPTION = /^--(directory|project|prefix|from)(=|$)/;
/** `/c` is a switch of cmd. */
const WRITTEN_AS_PATH = /^(\.\.?[\\/]|[a-z]:[\\/]|[\\/].{2})/i;

/** The roots of one run of a server. */
export class Roots {
  /** One that is removed later stays here, or the roots would widen. */
  private readonly named = new Set<string>();

  constructor(
    private readonly target: StdioTarget,
    private readonly workspace: () => readonly Folder[],
  ) {
    this.findNamed();
  }

  list(): readonly Folder[] {
    this.findNamed();
    const workspace = this.workspace();
    if (this.named.size === 0) return workspace;
    const named = [...this.named];
    const homes = workspace.map((folder) => realPath(folder.path));
    // We only guess what an argument means. With no roots, a server goes by its own reading.
    const isClear = named.every(
      (folder) =>
        homes.some((home) => isInside(folder, home)) &&
        !named.some((other) => other !== folder && isInside(folder, other)),
    );
    if (!isClear) return [];
    return named.map(
      (folder) => workspace[homes.indexOf(folder)] ?? { name: path.basename(folder), path: folder },
    );
  }

  private findNamed(): void {
    for (const argument of serverArguments(this.target))
      for (const folder of foldersIn(argument, this.target.cwd)) this.named.add(realPath(folder));
  }
}

/** Without those that only say where the server's code is, as in `uv --directory DIR run x`. */
function serverArguments({ command, args }: StdioTarget): readonly string[] {
  if (!LAUNCHER.test(path.basename(command))) return args;
  for (let at = 0; at < args.length; at++) {
    const word = args[at]!;
    if (CODE_FOLDER_OPTION.test(word)) at += word.includes('=') ? 0 : 1;
    else if (!LAUNCHER_WORD.test(word)) return args.slice(word.startsWith('-') ? at : at + 1);
  }
  return [];
}

/** An argument may be a folder, an option with one, a list of them or a line of shell. */
function foldersIn(argument: string, cwd: string): string[] {
  const value = argument.replace(/^[\w-]+=/, '');
  if (isFolder(pathOf(value, cwd))) return [pathOf(value, cwd)!];
  const words = value
    .split(/[\s"',;=]+/)
    .flatMap((word) => (/^([a-z]:[\\/]|[a-z][\w+.-]+:\/\/)/i.test(word) ? word : word.split(':')));
  return words.flatMap((word) => {
    const file = pathOf(word, cwd);
    // It may be made later, or be in a container.
    const mayBeOne = WRITTEN_AS_PATH.test(word) && !path.extname(word);
    return file && (isFolder(file) ?? mayBeOne) ? file : [];
  });
}

function pathOf(word: string, cwd: string): string | undefined {
  if (!word.startsWith('file:'))
    return word ? path.resolve(cwd, word.replace(/^~(?=[\\/]|$)/, homedir)) : undefined;
  return attempt(() => fileURLToPath(word));
}

/** Gives nothing where there is no such file. */
function isFolder(file: string | undefined): boolean | undefined {
  return attempt(() => file !== undefined && statSync(file).isDirectory());
}
