import path from 'node:path';

/** The endings of a file's name that keep it out of some builds: systems, processors and tests. */
const CONSTRAINTS = new RegExp(
  `(_(${[
    'aix|android|darwin|dragonfly|(free|net|open)bsd|hurd|illumos|ios|js|linux|nacl|plan9|solaris',
    'wasip\\d|windows|zos|386|(amd|arm|loong|mips|ppc|riscv|s390|sparc)(\\d\\w*?|[bl]e|x)?|wasm|test',
  ].join('|')}))*$`,
);

/** The same for files that are sure to be compiled together. */
export function buildOf(file: string, text: string): string {
  const { dir, name } = path.parse(file);
  const lines = text.match(/^(\/\/(go:| \+)build .*|package \S+)/gm);
  return [dir, CONSTRAINTS.exec(name)![0], lines].join('\n');
}
