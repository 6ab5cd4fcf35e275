import path from 'node:path';
import * as vscode from 'vscode';
import type { Answer } from '../answer';
import { stampOf } from '../workspace/stamp';
import { scopeArguments } from './patterns';
import { findRipgrep, runRipgrep, type Run } from './ripgrep';

type Excludes = Record<string, boolean | { when?: string }>;

const MAX_MENTIONS = 5000;

/** Runs ripgrep in one folder, over the files that the editor's own search sees. */
export async function searchFolder(
  answer: Answer,
  folder: string,
  { args, separator, onRecord }: Pick<Run, 'args' | 'separator' | 'onRecord'>,
): Promise<void> {
  const settings = vscode.workspace.getConfiguration(undefined, vscode.Uri.file(folder));
  const scope = scopeArguments({
    excludes: Object.entries(excludesOf(folder)).flatMap(([glob, rule]) =>
      rule === true ? glob : [],
    ),
    useIgnoreFiles: settings.get('search.useIgnoreFiles', true),
    useParentIgnoreFiles: settings.get('search.useParentIgnoreFiles', false),
    useGlobalIgnoreFiles: settings.get('search.useGlobalIgnoreFiles', false),
    followSymlinks: settings.get('search.followSymlinks', true),
    encoding: settings.get('files.encoding', 'utf8'),
  });
  const gaps = await runRipgrep({
    program: findRipgrep(vscode.env.appRoot),
    args: [...scope, ...args, '--', '.'],
    signal: answer.call.signal,
    folder,
    separator,
    onRecord,
  });
  for (const gap of gaps) answer.doubt('incomplete', gap);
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
      return (
        stampOf(
          path.join(
            dir,
            when.replace('$(basename)', () => name),
          ),
        ) !== undefined
      );
    };
    return { glob, hasSibling };
  });
}

/** The workspace's files that hold a whole word, or a text in any case. */
export async function filesMentioning(
  answer: Answer,
  text: string,
  { isWhole, extensions = [] }: { isWhole: boolean; extensions?: readonly string[] },
): Promise<string[]> {
  const files = new Set<string>();
  const types = extensions.map((extension) => `--type-add=wanted:*${extension}`);
  const args = [
    ...['--files-with-matches', '--null', '--fixed-strings', '--glob=!node_modules'],
    isWhole ? '--word-regexp' : '--ignore-case',
    ...(types.length > 0 ? [...types, '--type=wanted'] : []),
    `--regexp=${text.replace(/[\r\n\0].*/s, '')}`,
  ];
  for (const folder of answer.call.folders) {
    const onRecord = (file: string): boolean =>
      files.add(path.join(folder, file)).size < MAX_MENTIONS;
    await searchFolder(answer, folder, { args, separator: '\0', onRecord });
  }
  if (files.size >= MAX_MENTIONS) {
    answer.note(
      'incomplete',
      `only ${MAX_MENTIONS} files were checked for projects that are not loaded`,
    );
  }
  return [...files].sort();
}

function excludesOf(folder: string): Excludes {
  const settings = vscode.workspace.getConfiguration(undefined, vscode.Uri.file(folder));
  return {
    ...settings.get<Excludes>('files.exclude'),
    ...settings.get<Excludes>('search.exclude'),
  };
}
