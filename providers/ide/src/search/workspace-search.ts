import { withSlashes } from '@vscode-mcp/base';
import path from 'node:path';
import * as vscode from 'vscode';
import { findRipgrep } from '../internals/undocumented';
import type { ResultBuilder } from '../result-builder';
import { checkoutsUnder } from '../workspace/checkouts';
import { stampOf } from '../workspace/stamp';
import { scopeArguments } from './patterns';
import { runRipgrep, type RipgrepRun } from './ripgrep';

type Excludes = Record<string, boolean | { when?: string }>;

const MAX_RECORDS = 500_000;

/** Runs ripgrep in one folder, without the worktrees in it: by default, over the files that the editor's own search sees. */
export async function searchFolder(
  result: ResultBuilder,
  folder: string,
  { args, separator, onRecord }: Pick<RipgrepRun, 'args' | 'separator' | 'onRecord'>,
  { paths = ['.'], ignores = true }: { paths?: readonly string[]; ignores?: boolean } = {},
): Promise<void> {
  const settings = vscode.workspace.getConfiguration(undefined, vscode.Uri.file(folder));
  const scope = scopeArguments({
    excludes: ignores
      ? Object.entries(excludesOf(folder)).flatMap(([glob, rule]) => (rule === true ? glob : []))
      : ['**/.git'],
    useIgnoreFiles: ignores && settings.get('search.useIgnoreFiles', true),
    useParentIgnoreFiles: settings.get('search.useParentIgnoreFiles', false),
    useGlobalIgnoreFiles: settings.get('search.useGlobalIgnoreFiles', false),
    followSymlinks: settings.get('search.followSymlinks', true),
    encoding: settings.get('files.encoding', 'utf8'),
  });
  const copies = checkoutsUnder(folder).map(
    (copy) => `--glob=!/${withSlashes(copy).replace(/[\\*?[\]{} ]/g, '\\$&')}`,
  );
  const gaps = await runRipgrep({
    program: findRipgrep(),
    args: [...scope, ...copies, ...args, '--', ...paths],
    signal: result.call.signal,
    folder,
    separator,
    onRecord,
  });
  for (const gap of gaps) result.blocker('incomplete', gap);
}

/** The rules that exclude a file only beside a sibling, as `a.js` beside `a.ts`. */
export function siblingRules(
  folder: string,
): { glob: string; hasSibling(file: string): boolean }[] {
  return Object.entries(excludesOf(folder)).flatMap(([glob, rule]) => {
    const when = typeof rule === 'object' && rule?.when;
    if (!when) return [];
    const hasSibling = (file: string): boolean => {
      const { dir, name } = path.parse(file);
      const sibling = when.replace('$(basename)', () => name);
      return stampOf(path.join(dir, sibling)) !== undefined;
    };
    return { glob, hasSibling };
  });
}

export interface SearchScope {
  readonly folders: readonly string[];
  /** All files, by default. */
  readonly extensions?: readonly string[];
}

/** The files that hold one of these whole words, or one of these texts in any case. */
export function filesMentioning(
  result: ResultBuilder,
  texts: readonly string[],
  scope: SearchScope & { readonly isWhole: boolean },
): Promise<string[]> {
  if (texts.length === 0) return Promise.resolve([]);
  return listFiles(result, scope, [
    '--files-with-matches',
    '--fixed-strings',
    scope.isWhole ? '--word-regexp' : '--ignore-case',
    ...texts.map((text) => `--regexp=${text.replace(/[\r\n\0].*/s, '')}`),
  ]);
}

export async function listFiles(
  result: ResultBuilder,
  scope: SearchScope,
  query = ['--files'],
): Promise<string[]> {
  const files = new Set<string>();
  await searchSources(result, scope, query, '\0', (file) => void files.add(file));
  return [...files].sort();
}

async function searchSources(
  result: ResultBuilder,
  { folders, extensions = [] }: SearchScope,
  query: readonly string[],
  separator: RipgrepRun['separator'],
  visit: (absoluteRecord: string) => void,
): Promise<void> {
  const types = extensions.map((extension) => `--type-add=wanted:*${extension}`);
  const args = [
    ...query,
    '--null',
    '--glob=!node_modules',
    ...types,
    ...(types.length > 0 ? ['--type=wanted'] : []),
  ];
  let count = 0;
  for (const folder of folders) {
    // Each record starts with `./`.
    const top = path.join(folder, path.sep);
    const onRecord = (record: string): boolean => (
      visit(top + record.slice(2)),
      ++count < MAX_RECORDS
    );
    await searchFolder(result, folder, { args, separator, onRecord });
  }
  if (count >= MAX_RECORDS)
    result.blocker('incomplete', `the search stopped after ${MAX_RECORDS} finds`);
}

function excludesOf(folder: string): Excludes {
  const settings = vscode.workspace.getConfiguration(undefined, vscode.Uri.file(folder));
  return {
    ...settings.get<Excludes>('files.exclude'),
    ...settings.get<Excludes>('search.exclude'),
  };
}
