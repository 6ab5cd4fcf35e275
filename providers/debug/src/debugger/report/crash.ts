/** The uncaught exception in a failed program's stderr, as Node, js-debug, Python or Go print it. */
export function uncaughtException(stderr: readonly string[]): string | undefined {
  const firstAfter = (start: number, wanted: RegExp): string | undefined =>
    start < 0 ? undefined : stderr.slice(start + 1).find((line) => wanted.test(line));
  const lastIndexOf = (pattern: RegExp): number => stderr.findLastIndex((l) => pattern.test(l));

  // Node prints the source line with a caret under it, then the error, and its own version last.
  if (/^Node\.js v\d/.test(stderr.findLast(Boolean) ?? '')) {
    return firstAfter(lastIndexOf(/^\s*\^+$/), /\S/);
  }
  return (
    firstAfter(lastIndexOf(/^Traceback \(most recent call last\):$/), /^\S/) ??
    (lastIndexOf(/^goroutine \d+ /) < 0
      ? undefined
      : stderr[lastIndexOf(/^(panic|fatal error): /)]) ??
    stderr[lastIndexOf(/^Uncaught /)]?.replace(/^Uncaught (\w+ (?=\w+:))?/, '')
  );
}
