// Which files a search, such as `grep -r`, reads in a folder. It errs on the side of more.
import path from 'node:path';
import picomatch from 'picomatch';
import { hasFlag, type ParsedCommand } from './arguments';
import { filesUnder } from './named-files';

/** ripgrep's usual types. Any other may match any file. */
const TYPES = new Map(
  Object.entries({
    ...{ ts: '*.{ts,tsx,mts,cts}', js: '*.{js,jsx,mjs,cjs,vue}', py: '*.{py,pyi}' },
    ...{ go: '*.go', rust: '*.rs', java: '*.{java,jsp,jspx,properties}' },
  }),
);

interface Filter {
  readonly isWanted: boolean;
  matches(name: string): boolean;
}

/** Nothing, if they are too many to check. */
export function searchedFiles(parsed: ParsedCommand, folder: string): string[] | undefined {
  const { known, flags, hasUnknownFlag } = parsed;
  // A flag that we do not know may widen the search.
  const given = hasUnknownFlag ? [] : flags;
  const valuesOf = (name: string): string[] =>
    given.flatMap(({ safe, value }) => (safe!.name === name ? value!.word.value : []));
  const filters = given.flatMap(({ safe, value }): Filter[] => {
    const glob = value?.word.value ?? '';
    if (safe!.name === '-t') return [wanted(TYPES.get(glob) ?? '*')];
    if (safe!.name === '--exclude') return [unwanted(glob)];
    if (safe!.name === '-g' && glob.startsWith('!')) return [unwanted(glob.slice(1))];
    return safe!.name === '-g' || safe!.name === '--include' ? [wanted(glob)] : [];
  });
  const skipsDots =
    known!.job.descends === 'dotless' &&
    !hasUnknownFlag &&
    !hasFlag(parsed, '--hidden') &&
    !filters.some(({ isWanted }) => isWanted);
  const isSeen = (name: string): boolean => !(skipsDots && name.startsWith('.'));
  const skipped = valuesOf('--exclude-dir').map(unwanted);

  const enters = (name: string): boolean => isSeen(name) && !skipped.some((it) => it.matches(name));
  return filesUnder(folder, enters)?.filter((file) => {
    const name = path.basename(file);
    const last = filters.findLast((filter) => filter.matches(name));
    return isSeen(name) && (last?.isWanted ?? !filters[0]?.isWanted);
  });
}

function wanted(glob: string): Filter {
  const name = glob.slice(glob.lastIndexOf('/') + 1);
  const isSimple = /^[\w.*-]*(\{[\w.,]+\})?$/.test(name) && name !== '';
  return { isWanted: true, matches: isSimple ? picomatch(name, { dot: true }) : () => true };
}

function unwanted(glob: string): Filter {
  const isSimple = /^[\w.*-]+$/.test(glob);
  return { isWanted: false, matches: isSimple ? picomatch(glob, { dot: true }) : () => false };
}
