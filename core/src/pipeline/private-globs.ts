import picomatch from 'picomatch';

/**
 * A glob matches at any depth, in any case, with either slash. One that starts with `!` takes files
 * out again, and the last that matches decides.
 */
export function privateMatcher(globs: readonly string[]): (file: string) => boolean {
  const slashed = (text: string): string => text.replaceAll('\\', '/');
  const entries = globs.flatMap((given) => {
    const glob = slashed(given.trim().replace(/^!/, ''))
      .replace(/^[.~]?\//, '')
      .replace(/\/$/, '/**');
    const matches = glob && picomatch(`**/${glob}`, { dot: true, nocase: true, nonegate: true });
    return matches ? [{ matches, isPrivate: !given.trim().startsWith('!') }] : [];
  });
  return (file) => {
    // A glob's `**` does not cross `..`.
    const name = slashed(file).replace(/^(.*\/)?\.\.?\//, '');
    return entries.findLast(({ matches }) => matches(name))?.isPrivate ?? false;
  };
}
