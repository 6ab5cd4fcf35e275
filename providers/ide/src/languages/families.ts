import path from 'node:path';
import { DELAY_MS } from '../delays';
import { contributedLanguages } from './extensions';
import { syntaxOf, type Syntax } from './syntax';

/** The files that one language server analyses together. */
export interface Family {
  readonly name: string;
  readonly extensions: readonly string[];
  /** Those of files in other languages that can use its names. */
  readonly neighbours: readonly string[];
  readonly syntax: Syntax;
  /** How long its client holds back that a file has changed. */
  readonly relayMs: number;
  isSource(file: string): boolean;
  isConfiguration(file: string): boolean;
}

const C_LANGUAGES = ['c', 'cpp', 'cuda-cpp', 'objective-c', 'objective-cpp'];
const CONFIGURATION =
  /(config\.json|\.toml|\.mod|\.work|compile_commands\.json|compile_flags\.txt|\.clangd|pom\.xml|\.gradle)$/;
const NEIGHBOURS: Record<string, string[]> = {
  typescript: ['.vue', '.svelte', '.astro', '.mdx'],
  python: ['.ipynb'],
  java: ['.kt', '.scala', '.groovy'],
};

export const TYPESCRIPT = family(
  'typescript',
  ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'],
  /\.json$/,
);

export function familyOf(file: string): Family {
  if (TYPESCRIPT.isSource(file)) return TYPESCRIPT;
  const languageId = languageOf(file) ?? '';
  const isC = C_LANGUAGES.includes(languageId);
  const extensions = contributedLanguages()
    .filter(({ id }) => (isC ? C_LANGUAGES.includes(id) : id === languageId))
    .flatMap(({ extensions = [] }) => extensions);
  const all = [...new Set([endingOf(file), ...extensions])];
  return family(isC ? 'c' : languageId, all, CONFIGURATION);
}

export function byFamily(files: readonly string[]): Map<Family, string[]> {
  const byEnding = new Map<string, Family>();
  const groups = new Map<Family, string[]>();
  for (const file of files) {
    const ending = endingOf(file);
    const family =
      byEnding.get(ending) ?? [...groups.keys()].find((it) => it.isSource(file)) ?? familyOf(file);
    byEnding.set(ending, family);
    if (!groups.has(family)) groups.set(family, []);
    groups.get(family)!.push(file);
  }
  return groups;
}

/** The language that a file's name suggests. */
export function languageOf(file: string): string | undefined {
  const ending = endingOf(file);
  return contributedLanguages().find(({ extensions }) => extensions?.includes(ending))?.id;
}

export function endingOf(file: string): string {
  return path.extname(file).toLowerCase();
}

function family(name: string, extensions: readonly string[], configuration: RegExp): Family {
  return {
    name,
    extensions,
    neighbours: NEIGHBOURS[name] ?? [],
    syntax: syntaxOf(name),
    relayMs: DELAY_MS.relay[name === 'typescript' ? name : 'other'],
    isSource: (file) => extensions.includes(endingOf(file)),
    isConfiguration: (file) => configuration.test(file),
  };
}
