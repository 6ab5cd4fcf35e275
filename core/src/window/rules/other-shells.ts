// The small language on which bash agrees with zsh, fish, PowerShell and cmd.
import { shellQuote } from '@vscode-mcp/base';
import { setOf } from './words';

interface Language {
  /** A word with no quotes, or the `--flag=` before a quote. */
  readonly bare: RegExp;
  /** What may stand between quotes, with the quotes. */
  readonly quoted: RegExp;
  readonly operators: ReadonlySet<string>;
  readonly redirects: ReadonlySet<string>;
  /** It reads `"$(cat <<'EOF' … )"` as bash does. */
  readonly hasHereDocuments?: boolean;
}

const OPERATORS = setOf('&& || | ;');
const TO_NOWHERE = setOf('2>&1 >/dev/null 2>/dev/null');

// zsh runs code in `*(…)` and `=(…)`, and expands `=name` and `~name`, also after `=` or `:`.
const POSIX_WORD =
  /^(?![=~%+@])(?!.*[=:][=~])(?!.*\*\*)(?!.*\*.*~|.*~.*\*)[\p{L}\p{N}_./:=+,@%~*-]+$/u;
const ZSH: Language = {
  bare: POSIX_WORD,
  quoted: /^('[^']*'|"([^"$`\\!]|\\[^"$`\\!\n])*")$/,
  operators: OPERATORS,
  redirects: TO_NOWHERE,
  hasHereDocuments: true,
};
const FISH: Language = {
  ...ZSH,
  quoted: /^('([^'\\]|\\[^'\\])*'|"([^"$`\\!]|\\[^"$`\\!\n])*")$/,
  hasHereDocuments: false,
};
// Both may hand a word to a batch file, which reads it once more, without its quotes.
const WINDOWS_TEXT = String.raw`[\p{L}\p{N} _./:=+,@~#*?{}[\]-]+(\\[\p{L}\p{N} _.-]+)*`;
const POWERSHELL: Language = {
  // It splits `-a.b` and `-a:b` in two.
  bare: /^(?![~+]|-[^-].*[.:])[\p{L}\p{N}_./\\:=+~-]+$/u,
  quoted: new RegExp(`^(['"])(?!~)${WINDOWS_TEXT}\\1$`, 'u'),
  operators: OPERATORS,
  redirects: setOf('2>&1'),
};
const CMD: Language = {
  ...POWERSHELL,
  quoted: new RegExp(`^"(?!~)${WINDOWS_TEXT}"$`, 'u'),
  operators: setOf('&& || |'),
};
const PLAIN_WORDS: Language = {
  bare: /^[\w-][\w./:=+-]*$|^\.$/,
  quoted: /(?!)/,
  operators: new Set(),
  redirects: new Set(),
};

const LANGUAGES = new Map(
  Object.entries({
    ...{ zsh: ZSH, ksh: ZSH, mksh: ZSH, fish: FISH },
    ...{ pwsh: POWERSHELL, powershell: POWERSHELL, cmd: CMD },
    ...{ nu: PLAIN_WORDS, tcsh: PLAIN_WORDS, csh: PLAIN_WORDS, yash: PLAIN_WORDS },
  }),
);

/** In PowerShell these are cmdlets, with other flags, drives such as `env:`, and objects for input. */
const CMDLETS =
  /^(ls|cat|echo|sort|diff|cd|chdir|sl|pushd|pwd|tee|rm|rmdir|mv|cp|mkdir|sleep|\w+-\w+)$/i;
const PROGRAM = /^[\p{L}_.][^=*]*$|^\/[^=*]+$/u;
const TOKEN =
  / *(2>&1(?= |$|[;|])|2?>\/dev\/null(?= |$|[;|])|&&|\|\|?|;|([^ "';|&]*)('[^']*'|"[^"]*")?)/y;
const MESSAGE = /(?<= )"\$\(cat <<'(\w+)'\n((?:(?!\1\n)[^\n]*\n)*)\1\n *\)"(?= |$)/y;
const MAX_LENGTH = 100_000;

export function hasCommonLanguage(shell: string): boolean {
  return LANGUAGES.has(shell);
}

/** The line as bash would have it written. Nothing, unless all of it is in the common language. */
export function asBash(line: string, shell: string): string | undefined {
  const language = LANGUAGES.get(shell);
  const source = line.replace(/^ +| *\n?$/g, '');
  if (!language || source.length > MAX_LENGTH) return undefined;
  const written: string[] = [];
  let words: string[] = [];
  let isPiped = false;
  const endsWell = (): boolean =>
    words.length > 0 && (language !== POWERSHELL || meansTheSameToACmdlet(words, isPiped));

  for (let at = 0; at < source.length;) {
    MESSAGE.lastIndex = at + 1;
    const message = language.hasHereDocuments && words.length > 0 && MESSAGE.exec(source);
    if (message) {
      written.push(message[0]);
      at = MESSAGE.lastIndex;
      continue;
    }
    TOKEN.lastIndex = at;
    const [, token, bare, quoted] = TOKEN.exec(source)!;
    at = TOKEN.lastIndex;
    if (language.operators.has(token!)) {
      if (!endsWell()) return undefined;
      [words, isPiped] = [[], token === '|'];
      written.push(token!);
    } else if (language.redirects.has(token!) && words.length > 0 && written.at(-1) !== token) {
      written.push(token!);
    } else {
      const isWhole = token && /^[ ;|&]?$/.test(source[at] ?? '');
      const isPlain = quoted
        ? /^(--[\w-]+=(\w+:)?)?$/.test(bare!) && language.quoted.test(quoted)
        : bare && language.bare.test(bare);
      if (!isWhole || !isPlain || (words.length === 0 && (quoted || !PROGRAM.test(bare!))))
        return undefined;
      const value = bare! + (quoted?.slice(1, -1) ?? '');
      words.push(value);
      // On Windows it is the program that expands a pattern, in quotes too.
      const isPattern = quoted ? language.redirects !== TO_NOWHERE : true;
      written.push(isPattern ? value.replace(/[^*?]+/g, shellQuote) : shellQuote(value));
    }
  }
  return endsWell() ? written.join(' ') : undefined;
}

function meansTheSameToACmdlet([program, ...rest]: readonly string[], isPiped: boolean): boolean {
  if (!CMDLETS.test(program!)) return true;
  return !isPiped && rest.every((word) => !/^-|\[|^[^:]{2,}:/.test(word));
}
