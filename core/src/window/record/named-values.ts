// The value of any name that reads as a secret, in the ways that shells and file formats write one.
import { readsAsSecret, SECRET_STEMS } from './secret-names';
import { HIDDEN, type Span, type TextKind } from './span';

/** The groups are a name up to the end of its stem, and the rest. To start at the stem is faster. */
const NAME = new RegExp(
  String.raw`(?:${SECRET_STEMS})(?<=(?<![\w.-])([\w.-]{1,100}))([\w.-]{0,80})(?![\w.-])`,
  'gi',
);
/** How much of a line before a name is looked at. */
const LOOK_BACK = 200;

/** What stands between a name and its value. The first that fits counts. */
const LINKS = {
  // `name: DB_PASS`, then `value: x`, as in Kubernetes, JSON and XML.
  pair: /\\?["']?,?\s{1,100}\\?["']?[Vv]alue\\?["']?[:=] ?|\\?",\\?"[Vv]alue\\?":/y,
  // Also after a type, as in `password: str = "x"`.
  equals: /\\?["']?\]?(?:: ?[\w&]{1,20}(?= = ["']))?[ \t]{0,80}(?:=>|[:?]?=(?!=))[ \t]{0,80}/y,
  colon: /\\?["']?[ \t]{0,80}:(?!:|\/\/|\d+[:)])[ \t]{0,80}/y,
  tag: />/y,
  space: /[ \t]{1,80}(?![-<>|])/y,
};
type Link = keyof typeof LINKS;

/** What comes before a name whose value follows a mere space: `.netrc`, a Dockerfile, `npm set`. */
const SETTER = /(?:\blogin \S+|\bset(?:x|env| -\w+)?|\bconfig(?: --\w+)?|\bENV) +\S*$/;
const LINE_START = /^[\s+>-]*(?:export |declare -x )?$/;
const QUOTED = {
  '"': /(?:[^"\\]|\\[^]){0,8000}(?=")/y,
  "'": /(?:[^']|''){0,8000}(?=')/y,
  '`': /[^`]{0,8000}(?=`)/y,
  '\\"': /[^"\n]{0,8000}?(?=\\")/y,
};
/** Nothing is lost by showing these, and they tell where a secret comes from or that none is set. */
const NO_SECRET =
  /^(?:\s*|true|false|null|nil|none|undefined|\$\{?[A-Z_][A-Z\d_]*\}?|\$\{\{[\w. ]*\}\}|[{[(])[,;]?$/i;

interface Place {
  readonly text: string;
  readonly kind: TextKind;
  readonly name: string;
  /** The name's line, up to the name. */
  readonly before: string;
  readonly link: Link;
  /** Where the value starts. */
  readonly at: number;
}

export function namedValues(text: string, kind: TextKind): Span[] {
  const spans: Span[] = [];
  for (let match; (match = NAME.exec(text));) {
    const name = match[1]! + match[2]!;
    const index = NAME.lastIndex - name.length;
    const reading = readsAsSecret(name);
    if (reading === 'no') continue;
    const before = text
      .slice(Math.max(0, index - LOOK_BACK), index)
      .split('\n')
      .at(-1)!;
    const linked = linkAfter(text, index + name.length, name, before);
    if (!linked) continue;
    const place = { text, kind, name, before, ...linked };
    if (isHarmless(place)) continue;
    const span = reading === 'yes' ? valueAt(place) : randomWordAt(place);
    if (!span || NO_SECRET.test(text.slice(...span))) continue;
    spans.push(span);
    // A stray quote can make a value of the next lines, whose own names must still be seen.
    const isQuoted = span[0] > linked.at;
    NAME.lastIndex = isQuoted ? span[0] : span[1];
  }
  return spans;
}

function linkAfter(
  text: string,
  end: number,
  name: string,
  before: string,
): Pick<Place, 'link' | 'at'> | undefined {
  for (const [link, pattern] of Object.entries(LINKS) as [Link, RegExp][]) {
    const found = matchAt(pattern, text, end);
    if (found === undefined || (link === 'tag' && !/<(?:\w+:)?$/.test(before))) continue;
    const at = end + found.length;
    const isAlone = (): boolean =>
      before.trim() === '' && matchAt(/\S{1,200}\r?(?:\n|$)/y, text, at) !== undefined;
    const isSet = (): boolean =>
      name.startsWith('-') || SETTER.test(before) || (name === 'password' && isAlone());
    if (link !== 'space' || isSet()) return { link, at };
  }
  return undefined;
}

function valueAt(place: Place): Span | undefined {
  const { text, kind, name, before, link, at } = place;
  const taking = (pattern: RegExp): Span => [at, at + (matchAt(pattern, text, at)?.length ?? 0)];
  if (link === 'tag') return taking(/[^<]{1,8000}(?=<\/)|<!\[CDATA\[[^<]{1,8000}\]\]>/y);

  const nameAndLink = text.slice(text.lastIndexOf(name, at - name.length), at);
  const around = openQuote(before + nameAndLink);
  const quote = matchAt(/\\"|["'`]/y, text, at) as keyof typeof QUOTED | undefined;
  if (quote) {
    // As in `grep "password=" file`.
    if (quote === around && /^[\s;,)]?$/.test(text.charAt(at + 1))) return undefined;
    return quotedValue(place, quote);
  }
  if (kind === 'code') return undefined;

  const startsLine = LINE_START.test(before);
  if (link === 'colon' && startsLine) {
    const block = indentedBlock(place);
    if (block) return block;
  }
  if (text[at] === '[' && kind !== 'command') return taking(/\[[^[\]]{0,8000}\][^\s,}]*|\S+/y);
  // A header, a line of YAML or a line of `env` has spaces in its value.
  const hasSpaces =
    link === 'colon'
      ? !/["']\s*:/.test(nameAndLink) && (kind === 'text' || startsLine || around !== undefined)
      : link !== 'space' && startsLine && kind === 'text';
  const ends = [
    hasSpaces ? '\\r\\n' : '\\s',
    around ?? '',
    /[?&]$/.test(before) ? '&' : '',
    /["']\s*:/.test(nameAndLink) ? ',}' : '',
    kind === 'command' && around !== "'" ? '`(' : '',
    kind === 'command' && !around ? ';&|<>)' : '',
  ];
  const span = taking(new RegExp(String.raw`(?:\\[^\r\n]|[^${ends.join('')}]){1,8000}`, 'y'));
  // What is left of `$(command)`.
  return text.slice(span[1] - 1, span[1] + 1) === '$(' ? [at, span[1] - 1] : span;
}

function quotedValue({ text, kind, at }: Place, quote: keyof typeof QUOTED): Span | undefined {
  const isTriple = quote.length === 1 && text.startsWith(quote.repeat(3), at);
  const start = at + (isTriple ? 3 : quote.length);
  const pattern = isTriple ? /[^]{0,8000}?(?="""|''')/y : QUOTED[quote];
  const value = matchAt(pattern, text, start) ?? matchAt(/.{0,8000}/y, text, start)!;
  const runs = kind === 'command' && quote !== "'" && (quote === '`' || /\$\(|`/.test(value));
  return runs ? undefined : [start, start + value.length];
}

/** YAML's value on the lines below its name: a block, a list or a scalar. A mapping has its own names. */
function indentedBlock({ text, kind, before, at }: Place): Span | undefined {
  const header = matchAt(/(?:[|>][-+\d]{0,2})?\r?\n/y, text, at);
  if (header === undefined) return undefined;
  const start = at + header.length;
  if (header.trim() === '' && matchAt(/[ -]{0,200}[\w."'-]{1,200}:\s/y, text, start)) return;
  const line = String.raw`(?:\r?\n){0,3} {${before.length}}(?: |- )[^\r\n${kind === 'command' ? ';&|`(' : ''}]*`;
  const block = matchAt(new RegExp(`(?:${line}){1,500}`, 'y'), text, start);
  return block ? [start + block.search(/\S|$/), start + block.length] : undefined;
}

/** The quote that this start of a line leaves open. An apostrophe opens none. */
function openQuote(line: string): string | undefined {
  return /["']/.exec(line.replace(/\\.|"(?:[^"\\]|\\.)*"|(?<!\w)'[^']*'|(?<=\w)'/g, ''))?.[0];
}

function randomWordAt({ text, kind, at }: Place): Span | undefined {
  const start = at + (matchAt(/\\?["']/y, text, at)?.length ?? 0);
  if (kind === 'code' && start === at) return undefined;
  const word = matchAt(/\w[\w+/%.~-]{15,500}={0,2}/y, text, start) ?? '';
  return /\d/.test(word) && /[a-z]/i.test(word) ? [start, start + word.length] : undefined;
}

function isHarmless({ text, name, link, at }: Place): boolean {
  if (text.startsWith(HIDDEN, at)) return true;
  const start = text.slice(at, at + 8);
  if (/^(?:OLD)?PWD$|^pwd$/.test(name)) return /^"?(?:\/|[A-Za-z]:[\\/])/.test(start);
  // Test runners print `--- PASS: TestName` and `pass: 12`.
  return (
    link === 'colon' && (name === 'PASS' || (/^pass$/i.test(name) && /^\d{1,3}\b/.test(start)))
  );
}

function matchAt(sticky: RegExp, text: string, at: number): string | undefined {
  sticky.lastIndex = at;
  return sticky.exec(text)?.[0];
}
