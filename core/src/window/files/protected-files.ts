import type { Disposable } from '@vscode-mcp/api';
import { checkoutOf, copyIn, realPath, withSlashes } from '@vscode-mcp/base';
import path from 'node:path';
import picomatch from 'picomatch';
import { inject, Lifecycle, scoped } from 'tsyringe';
import { PORTS, type Ports } from '../ports';

/** The files that no tool may write unasked, in any approval mode. */
@scoped(Lifecycle.ContainerScoped)
export class ProtectedFiles {
  private readonly sets = new Set<readonly string[]>();

  constructor(@inject(PORTS) private readonly ports: Ports) {}

  add(globs: readonly string[]): Disposable {
    const set = [...globs];
    this.sets.add(set);
    return { dispose: () => void this.sets.delete(set) };
  }

  among(files: readonly string[]): string[] {
    if (files.length === 0) return [];
    const open = this.ports.workspace.value.folders.map((folder) => folder.path);
    // A worktree's copy of a file is read as soon as the worktree has a window.
    const copies = [...new Set(files.map((file) => path.dirname(file)))].flatMap((parent) => {
      const own = checkoutOf(realPath(parent));
      return own?.isWorktree ? open.map((folder) => copyIn(own, realPath(folder))) : [];
    });
    const matchers = [...new Set([...open, ...copies])].flatMap((folder) =>
      [...this.sets].flat().map((glob) => matcher(folder, glob)),
    );
    return files.filter((file) => {
      const spellings = [file, realPath(file)];
      return matchers.some((matches) => spellings.some(matches));
    });
  }
}

/** Matches through symlinks too: the protected name may be a link to the file being written. */
function matcher(folder: string, glob: string): (file: string) => boolean {
  const { base, glob: pattern } = picomatch.scan(glob);
  const start = path.resolve(folder, base);
  const starts = [start, realPath(start)];
  // Most macOS and Windows disks ignore case.
  const matchesRest = pattern ? picomatch(pattern, { dot: true, nocase: true }) : () => false;
  return (file) =>
    starts.some((each) => {
      const rest = withSlashes(path.relative(each.toLowerCase(), file.toLowerCase()));
      return rest === '' ? base !== '' : !rest.startsWith('../') && matchesRest(rest);
    });
}
