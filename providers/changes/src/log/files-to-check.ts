// A tool's work as the check takes it: each file, with the text that it would have without that work.
import type { ChangedFile } from '@vscode-mcp/base';
import type { Side } from '../disk/baseline';
import { isBinary } from '../disk/version';
import { bytesOf, differences, linesOf, patched, place } from '../lines';
import type { OwnedChange, Work } from './folder-log';

export function filesToCheck({ files, saves, others }: Work): ChangedFile[] {
  const byFile = new Map<string, OwnedChange[]>();
  for (const change of files) byFile.set(change.file, [...(byFile.get(change.file) ?? []), change]);
  const own = [...byFile].flatMap(([file, changes]): ChangedFile | [] => {
    const [{ before }, last] = [changes[0]!, changes.at(-1)!];
    if (!mayBeCode(last.after ?? before)) return [];
    const saved = saves.get(file);
    const isMixed = saved !== undefined && saved.order > changes[0]!.order;
    const apart =
      isMixed && without(changes, (saved.order > last.order ? saved : last).after?.bytes);
    return {
      file,
      before: (apart || before?.bytes)?.toString(),
      isUnknown: (before !== undefined && !before.bytes) || undefined,
      isUnsure: (isMixed && !apart) || changes.some(({ isUnsure }) => isUnsure) || undefined,
    };
  });
  return [...others, ...own];
}

function mayBeCode(side: Side | undefined): boolean {
  if (side?.version.type === 'unkept') return /^(too many|unreadable)$/.test(side.version.why);
  return side?.bytes !== undefined && !isBinary(side.bytes);
}

/** Nothing, if the person has written in the same lines. */
function without(changes: readonly OwnedChange[], latest: Buffer | undefined): Buffer | undefined {
  return changes.reduceRight((bytes, { before, after }) => {
    if (!bytes || !before?.bytes || !after?.bytes) return undefined;
    const [old, made, now] = [linesOf(before.bytes), linesOf(after.bytes), linesOf(bytes)];
    const patches = differences(made, old).map(([start, end, from, to]) => ({
      start,
      end,
      lines: old.slice(from, to),
    }));
    const places = place(made, now, patches);
    return places.every(({ fit }) => fit === 'clean') ? bytesOf(patched(now, places)) : undefined;
  }, latest);
}
