import picomatch from 'picomatch';

const OPTIONS = { dot: true, nocase: true, nonegate: true };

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
    if (!glob) return [];
    // Most name no folder, and are quicker to try on a file's name alone.
    const isName = !glob.includes('/');
    const pattern = picomatch.makeRe(isName ? glob : `**/${glob}`, OPTIONS);
    return { pattern, isName, isPrivate: !given.trim().startsWith('!') };
  });
  return (file) => {
    // A glob's `**` does not cross `..`.
    const whole = slashed(file).replace(/^(.*\/)?\.\.?\//, '');
    const name = whole.slice(whole.lastIndexOf('/') + 1);
    const last = entries.findLast(({ pattern, isName }) => pattern.test(isName ? name : whole));
    return last?.isPrivate ?? false;
  };
}
