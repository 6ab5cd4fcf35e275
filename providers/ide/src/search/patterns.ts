import { attempt, isInside, withSlashes } from '@vscode-mcp/base';
import { existsSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';

/** The editor's settings that decide which files a search sees. */
export interface SearchSettings {
  readonly excludes: readonly string[];
  readonly useIgnoreFiles: boolean;
  readonly useParentIgnoreFiles: boolean;
  readonly useGlobalIgnoreFiles: boolean;
  readonly followSymlinks: boolean;
  readonly encoding: string;
}

export function scopeArguments(settings: SearchSettings): string[] {
  const encoding = encodingLabel(settings.encoding);
  const globs = settings.excludes.flatMap(expandBraces);
  return [
    ...['--no-config', '--hidden', '--no-require-git', '--crlf'],
    ...(settings.useIgnoreFiles ? [] : ['--no-ignore']),
    ...(settings.useParentIgnoreFiles ? [] : ['--no-ignore-parent']),
    ...(settings.useGlobalIgnoreFiles ? [] : ['--no-ignore-global']),
    ...(settings.followSymlinks ? ['--follow'] : []),
    ...(encoding ? [`--encoding=${encoding}`] : []),
    // A setting's glob starts at the folder, where ripgrep's would match at any depth.
    ...globs.map(
      (glob) => `--glob=!${/^(\*\*|\/)/.test(glob) ? '' : '/'}${glob.replace(/^\.\//, '')}`,
    ),
  ];
}

export function queryArguments(
  query: string,
  isRegex: boolean,
  isCaseSensitive: boolean,
): string[] {
  const literal = (): string => query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  // A line break in the query stands for either kind in the file.
  const pattern = (isRegex ? query : literal()).replace(
    /\r?\n|\[(?:\\.|[^\]\\])*\]?|\\./g,
    (token) => (/^(\r?\n|\\n)$/.test(token) ? '(?:\\r?\\n)' : token),
  );
  return [
    isCaseSensitive ? '--case-sensitive' : '--ignore-case',
    ...(pattern.includes('(?:\\r?\\n)') ? ['--multiline'] : []),
    '--engine=auto',
    `--regexp=${pattern}`,
  ];
}

/**
 * Tests paths against a list such as the search panel takes: `*.ts, src` matches at any depth,
 * `./src` only at the top, and a folder stands for all that it holds.
 */
export function pathFilter(list: string, folder: string): (file: string) => boolean {
  const paths = pathsNamedIn(list, folder);
  const isNamed = (file: string): boolean =>
    paths.some((top) => isInside(path.join(folder, file), top));
  const globs = partsOf(list, folder).flatMap((part) => {
    const given = withSlashes(part.trim()).replace(/(?<=.)\/+$/, '');
    const isInFolder = `${given}/`.startsWith(`${withSlashes(folder)}/`);
    const glob = isInFolder ? `.${given.slice(folder.length)}` : given;
    if (glob === '') return [];
    if (glob === '.' || glob === '/') return ['**'];
    const isAnchored = /^\.?\//.test(glob);
    const rooted = isAnchored
      ? glob.replace(/^\.?\//, '')
      : `**/${glob.replace(/^\.(?=\w+$)/, '*.')}`;
    // Parentheses are common in folder names, and mean nothing in the editor's globs.
    return [rooted, `${rooted}/**`].map((each) => each.replace(/[()]/g, '\\$&'));
  });
  const matches = picomatch(globs, { dot: true, nonegate: true });
  return (file) => matches(withSlashes(file)) || isNamed(file);
}

/** The parts of such a list that are real paths in the folder, whatever characters they hold. */
export function pathsNamedIn(list: string, folder: string): string[] {
  return partsOf(list, folder)
    .map((part) => path.resolve(folder, part.trim()))
    .filter((file) => file !== folder && isInside(file, folder) && existsSync(file));
}

function partsOf(list: string, folder: string): string[] {
  return existsSync(path.resolve(folder, list.trim())) ? [list] : splitOutsideBraces(list);
}

/** ripgrep takes no braces inside braces. */
function expandBraces(glob: string): string[] {
  const innermost = /\{([^{}]*)\}/.exec(glob);
  if (!innermost) return [glob];
  const [before, after] = [
    glob.slice(0, innermost.index),
    glob.slice(innermost.index + innermost[0].length),
  ];
  return [
    ...new Set(innermost[1]!.split(',').flatMap((choice) => expandBraces(before + choice + after))),
  ];
}

function splitOutsideBraces(list: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of list) {
    depth += Number(character === '{') - Number(character === '}');
    if (character === ',' && depth <= 0) parts.push('');
    else parts[parts.length - 1] += character;
  }
  if (depth === 0) return parts;
  throw new Error(`The braces in the glob "${list}" do not match.`);
}

/** The standard label for one of the editor's encoding names, where there is one. */
function encodingLabel(name: string): string | undefined {
  if (name.startsWith('utf')) return undefined;
  const label = name
    .replace(/^(windows|euc|koi8)/, '$1-')
    .replace(/^iso8859/, 'iso-8859-')
    .replace('shiftjis', 'shift_jis')
    .replace('cp950', 'big5');
  return attempt(() => new TextDecoder(label).encoding);
}
