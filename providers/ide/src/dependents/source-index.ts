// What each source file imports, read again only when the file has been written, and a log of the
// changes to their code, which tells whether something that was found earlier still holds.
import { RecentMap } from '@vscode-mcp/base';
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { AT_ONCE, inBatches } from '../batches';
import { codeOf, importsIn } from '../languages/code-text';
import { byFamily, type Family } from '../languages/families';
import { ImportGraph } from '../languages/import-graph';
import type { Syntax } from '../languages/syntax';
import type { ResultBuilder } from '../result-builder';
import { listFiles } from '../search/workspace-search';
import { stampOf } from '../workspace/stamp';

interface Source {
  readonly stamp: string;
  readonly digest: string;
  readonly imports: readonly string[];
}

/** A family's files and its neighbours', as they were on disk at one moment. */
export interface Sources {
  /** The place in the log. */
  readonly version: number;
  readonly files: ReadonlyMap<string, Source>;
  /** Only for a family with rules for its imports. */
  graph(): ImportGraph;
}

const MAX_SOURCES = 200_000;
const MAX_LOGGED = 10_000;
const MAX_LISTINGS = 50;

const known = new RecentMap<string, Source>(MAX_SOURCES);
const listings = new RecentMap<string, ReadonlyMap<string, Source>>(MAX_LISTINGS);
const log = { start: 0, entries: [] as { file: string; was?: string; is?: string }[] };
/** One call reads them once. */
const readFor = new WeakMap<ResultBuilder, Map<string, Promise<Sources>>>();

export function sourcesOf(
  result: ResultBuilder,
  family: Family,
  folders: readonly string[],
): Promise<Sources> {
  const extensions = [...family.extensions, ...family.neighbours].sort();
  const key = JSON.stringify([folders, extensions]);
  const own = readFor.get(result) ?? new Map<string, Promise<Sources>>();
  readFor.set(result, own);
  if (!own.has(key)) own.set(key, read(result, family, { folders, extensions }, key));
  return own.get(key)!;
}

/** The same for texts that differ only in comments. */
export function digestOf(text: string, syntax: Syntax): string {
  const lines = codeOf(text, syntax).split('\n');
  const code = lines.map((line) => line.trimEnd()).filter(Boolean);
  return createHash('sha1').update(code.join('\n')).digest('base64');
}

/**
 * The files whose code differs between two versions, or `undefined` if that is forgotten.
 * @param instead Digests that stand in for those of the second version.
 */
export function changedBetween(
  first: number,
  second: Sources,
  instead: ReadonlyMap<string, string | undefined>,
): string[] | undefined {
  const [from, to] = [first, second.version].sort((a, b) => a - b) as [number, number];
  if (from < log.start) return undefined;
  const entries = log.entries.slice(from - log.start, to - log.start);
  const atFirst = new Map(
    first === from
      ? entries.toReversed().map(({ file, was }) => [file, was])
      : entries.map(({ file, is }) => [file, is]),
  );
  const digestIn = (digests: typeof instead, file: string): string | undefined =>
    digests.has(file) ? digests.get(file) : second.files.get(file)?.digest;
  return [...new Set([...atFirst.keys(), ...instead.keys()])].filter(
    (file) => digestIn(atFirst, file) !== digestIn(instead, file),
  );
}

async function read(
  result: ResultBuilder,
  family: Family,
  scope: { folders: readonly string[]; extensions: readonly string[] },
  key: string,
): Promise<Sources> {
  const listed = await listFiles(result, scope);
  for (const [{ syntax }, files] of byFamily(listed)) {
    const written = files.flatMap((file) => {
      const stamp = stampOf(file) ?? '';
      return known.get(file)?.stamp === stamp ? [] : { file, stamp };
    });
    // A neighbour of no known syntax, such as MDX, has the family's imports among its text.
    const importing = syntax.imports ? syntax : { imports: family.syntax.imports };
    await inBatches(written, AT_ONCE.reads, async ({ file, stamp }) => {
      const text = await readFile(file, 'utf8').catch(() => '');
      known.set(file, {
        stamp,
        digest: digestOf(text, syntax),
        imports: importsIn(text, importing),
      });
    });
  }
  if (listed.length > MAX_SOURCES)
    result.blocker('incomplete', `imports are followed in only ${MAX_SOURCES} files`);
  const files = new Map(listed.flatMap((it) => (known.has(it) ? [[it, known.get(it)!]] : [])));
  logChanges(listings.get(key) ?? files, files);
  listings.set(key, files);

  let graph: ImportGraph | undefined;
  const build = (): ImportGraph => {
    const built = new ImportGraph(family.importRules!(scope.folders));
    for (const [file, { imports }] of files) for (const text of imports) built.add(file, text);
    return built;
  };
  return { version: log.start + log.entries.length, files, graph: () => (graph ??= build()) };
}

function logChanges(before: Sources['files'], after: Sources['files']): void {
  for (const file of new Set([...before.keys(), ...after.keys()])) {
    const [was, is] = [before.get(file)?.digest, after.get(file)?.digest];
    if (was !== is) log.entries.push({ file, was, is });
  }
  log.start += log.entries.splice(0, Math.max(log.entries.length - MAX_LOGGED, 0)).length;
}
