// What each source file imports, read again only when the file has been written.
import { RecentMap } from '@vscode-mcp/base';
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { AT_ONCE, inBatches } from '../batches';
import { codeOf, importsIn } from '../languages/code-text';
import { byFamily, type Family } from '../languages/families';
import type { ResultBuilder } from '../result-builder';
import { listFiles } from '../search/workspace-search';
import { stampOf } from '../workspace/stamp';

export interface Source {
  readonly stamp: string;
  /** The same for texts that differ only in comments. */
  readonly digest: string;
  readonly imports: readonly string[];
}

const MAX_SOURCES = 200_000;

const known = new RecentMap<string, Source>(MAX_SOURCES);

/** The family's files and its neighbours', as they are on disk. */
export async function sourcesOf(
  result: ResultBuilder,
  family: Family,
  folders: readonly string[],
): Promise<Map<string, Source>> {
  const extensions = [...family.extensions, ...family.neighbours];
  const sources = new Map<string, Source>();
  for (const [{ syntax }, files] of byFamily(await listFiles(result, { folders, extensions }))) {
    const written = files.flatMap((file) => {
      const [stamp, source] = [stampOf(file), known.get(file)];
      if (source && source.stamp === stamp) sources.set(file, source);
      return stamp && source?.stamp !== stamp ? { file, stamp } : [];
    });
    await inBatches(written, AT_ONCE.reads, async ({ file, stamp }) => {
      result.call.signal.throwIfAborted();
      const text = await readFile(file, 'utf8').catch(() => '');
      // A neighbour of no known syntax, such as MDX, has the family's imports among its text.
      const own = syntax.imports ? syntax : { imports: family.syntax.imports };
      const source = {
        stamp,
        digest: digestOf(codeOf(text, syntax)),
        imports: importsIn(text, own),
      };
      known.set(file, source);
      sources.set(file, source);
    });
  }
  return new Map([...sources].sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function digestOf(code: string): string {
  return createHash('sha1').update(code.replace(/\s*\n/g, '\n').trim()).digest('base64');
}
