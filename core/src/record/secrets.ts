// What must not reach the record.
import { RecentMap } from '@vscode-mcp/kit';

export const HIDDEN = '[hidden]';

/** Hiding shorter values, such as `1`, would leave nothing to read. */
const MIN_LENGTH = 4;
/** A command or a later call may well hold a word such as `test` for its own reasons. */
const MIN_TELLING_LENGTH = 8;
const MAX_REMEMBERED = 200;
const MAX_REMEMBERED_LENGTH = 4000;

const WORDS = 'token|secret|passw(?:or)?d|passphrase|api[_-]?key|credential|authorization|cookie';
const SECRET_NAME = new RegExp(`(?:^|\\.)(?:env|stdin)(?:\\.|$)|${WORDS}`, 'i');
const VALUE = String.raw`(?:"[^"\n]*"|'[^'\n]*'|[^\s"'&;]+)`;
const SHAPES = [
  // `TOKEN=x`, `--token x` and `"token": "x"`.
  new RegExp(
    String.raw`((?:${WORDS})\w{0,20}=|--[\w-]{0,30}(?:${WORDS}) +|(?:${WORDS})": *)${VALUE}`,
    'gi',
  ),
  /((?:authorization|cookie|api-key|-token): *(?:basic |bearer |token )?|\bbearer )[^\s"']+/gi,
  /(:\/\/[^\s/:@]*:)[^\s/@]+(?=@)/g,
  // Ours are 64 hex digits. The rest are well-known makers' prefixes.
  /()\b(?:[\da-f]{64}\b|(?:gh[opsur]_|github_pat_|glpat-|sk-|xox[abps]-|npm_|AKIA|eyJ)[\w.-]{16,})/g,
];

/** @param name An argument's, with those that it lies in, as in `config.env.HOME`. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** Hides one call's secrets, those of earlier calls, and whatever looks like a token. */
export class Secrets {
  /** A terminal can print later what it was given now. */
  private readonly earlier = new RecentMap<string, true>(MAX_REMEMBERED);

  remember(values: readonly string[]): void {
    for (const value of values) {
      if (value.length >= MIN_TELLING_LENGTH && value.length <= MAX_REMEMBERED_LENGTH)
        this.earlier.set(value, true);
    }
  }

  inOutput(text: string, own: readonly string[]): string {
    return hide(text, [...own, ...this.earlier.keys()], MIN_LENGTH);
  }

  inSummary(text: string, own: readonly string[], isCommand: boolean): string {
    return hide(text, own, isCommand ? MIN_TELLING_LENGTH : MIN_LENGTH);
  }
}

function hide(text: string, values: readonly string[], minLength: number): string {
  if (text === '') return text;
  const spellings = values
    .filter((value) => value.length >= minLength && value.length <= text.length)
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1)])
    .sort((a, b) => b.length - a.length);
  const plain = spellings.reduce((rest, value) => rest.replaceAll(value, HIDDEN), text);
  return SHAPES.reduce((rest, shape) => rest.replace(shape, `$1${HIDDEN}`), plain);
}
