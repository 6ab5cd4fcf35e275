import picomatch from 'picomatch';

const OPTIONS = { dot: true, nocase: true, nonegate: true };

/** Errs on the side of excluding: a glob matches at any depth, in any case, with either slash. */
export function matchesAny(globs: readonly string[], paths: readonly string[]): boolean {
  const patterns = globs
    .map((glob) =>
      withoutBackslashes(glob)
        .replace(/^\.?\//, '')
        .replace(/\/$/, '/**'),
    )
    .filter((glob) => glob !== '')
    .map((glob) => `**/${glob}`);
  const isMatch = picomatch(patterns, OPTIONS);
  return paths.some((path) => isMatch(withoutBackslashes(path)));
}

function withoutBackslashes(path: string): string {
  return path.replaceAll('\\', '/');
}
