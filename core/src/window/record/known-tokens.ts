// Secrets that their own shape, or the words around them, give away.
import type * as Preset from '@secretlint/secretlint-rule-preset-recommend';
import { spansOf, type Span } from './span';

type Rule = (typeof Preset.rules)[number];
type Scan = (source: { content: string }) => void;

/** The first would let a text switch the scan off. The second misses parts of keys, and is slow on odd text. */
const UNUSED_RULES = /-(?:filter-comments|privatekey)$/;
/** Most lines have no word long enough for any of the rules. */
const LONG_WORD = /[\w+-]{16}/;

/** The group is the secret. */
const SHAPES = [
  // Ours are 64 hex digits. The rules lack the other makers, or know only their tokens of one length.
  /\b[\da-f]{64}\b/,
  /(?<![\w-])(?:gh[opsur]_|github_pat_|glpat-|sk-|[rs]k_(?:live|test)_|whsec_|xox[abps]-|npm_(?![a-z]+_)|pypi-AgE|AIza|ya29\.|eyJ|AGE-SECRET-KEY-)[\w.-]{16,}/,
  /\b(?:AKIA|ASIA)[A-Z\d]{16,}/,
  /\b[Bb]earer +([\w.~+/=-]{4,})/,
  // A URL's password, which may hold an `@`, and a token in the place of its user.
  /:\/\/[^\s/:@]{0,200}:([^\s/]{1,500})@/,
  /:\/\/([\w-]{20,500})@/,
  /\b(?:IDENTIFIED BY|identified by|PASSWORD|with password) +'([^'\n]{1,500})'/,
].map(({ source }) => new RegExp(source, 'dg'));

/** Up to the end of one command. */
const ARGUMENTS = String.raw`(?:"[^"\n]{0,500}"|'[^'\n]{0,500}'|\\[^]|[^\n;&|"'\\]){0,300}?`;
/** Flags that mean a password only to some programs. */
const FLAGS = [
  [String.raw`mysql\w*|mariadb[\w-]*`, '-p'],
  [String.raw`sshpass|mongo\w+|(?:docker|podman|az) login`, '-p +'],
  ['redis-cli', '-a +'],
  ['curl', String.raw`(?:-u *|--(?:proxy-)?user[ =])["']?[^\s:]{0,200}:`],
].map(
  ([program, flag]) =>
    new RegExp(
      String.raw`\b(?:${program})(?= )${ARGUMENTS} ${flag}(?:'([^'\n]{1,500})'|"([^"\n$\`]{1,500})"|([^\s"'\`$;&|<>()]{1,500}))`,
      'dg',
    ),
);

let scans: Scan[] | undefined;
let reported: Span[] = [];

export function knownTokens(text: string): Span[] {
  const shaped = [...SHAPES, ...FLAGS].flatMap((shape) => spansOf(shape, text));
  if (!LONG_WORD.test(text)) return shaped;
  scans ??= loadRules().map(scanOf);
  reported = [];
  for (const scan of scans) scan({ content: text });
  // For a URL the rules report all of it, though only the password is secret.
  const isDealtWith = ([start, end]: Span): boolean => /:\/\/.*@/.test(text.slice(start, end));
  // One rule's range stops short of its secret's end.
  const whole = ([start, end]: Span): Span => [
    start,
    end + /^[\w+/=-]*/.exec(text.slice(end, end + 100))![0].length,
  ];
  return [...shaped, ...reported.filter((span) => !isDealtWith(span)).map(whole)];
}

/** At first need, which is after activation. An `import()` could not serve a window that is closing. */
function loadRules(): Rule[] {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { rules } = require('@secretlint/secretlint-rule-preset-recommend') as typeof Preset;
  return rules.filter(({ meta }) => !UNUSED_RULES.test(meta.id));
}

/** A rule asks only this much of secretlint's engine, which does not serve us: see the architecture. */
function scanOf(rule: Rule): Scan {
  const context = {
    createTranslator: () => () => undefined,
    report: ({ range }: { range: Span }) => reported.push(range),
  };
  return rule.create(context as never, {}).file as Scan;
}
