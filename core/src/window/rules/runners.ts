// Programs whose job is to run another command, and where in their words that command is.
import { hasShortFlag, isFlag, programOf, setOf, type Word } from './words';

export interface Nested {
  /** Commands among its own words, each with the place of its first. */
  readonly commands?: readonly { readonly at: number; readonly words: readonly Word[] }[];
  /** Where its own words end, and the command that it runs starts. */
  readonly innerAt?: number;
  /** Words that it reads as a line of shell. */
  readonly script?: readonly Word[];
  /** It is a shell that takes its commands from its input. */
  readonly readsInput?: boolean;
  /** It has a flag that we do not know, so the command may start anywhere. */
  readonly isLost?: boolean;
  readonly setsVariable?: boolean;
}

interface Runner {
  /** Flags that are whole in one word. */
  readonly plain?: RegExp;
  /** Flags whose value is the next word. */
  readonly valued?: RegExp;
  /** Its own operands, before the command. */
  readonly operands?: number;
}

/** By program, or by program and subcommand. */
const RUNNERS = new Map<string, Runner>(
  Object.entries({
    builtin: {},
    bunx: {},
    busybox: {},
    caffeinate: { plain: /^-[dimsu]+$/ },
    chroot: { operands: 1 },
    command: { plain: /^-p$/ },
    doas: { plain: /^-n$/, valued: /^-u$/ },
    env: { plain: /^(-i?|--ignore-environment|--unset=.*)$/, valued: /^(-u|--unset)$/ },
    exec: { plain: /^-[cl]+$/, valued: /^-a$/ },
    flock: { plain: /^-[nsx]+$/, valued: /^-w$/, operands: 1 },
    ionice: { plain: /^-[cn]\d$/, valued: /^-[cn]$/ },
    nice: { plain: /^-n?-?\d+$/, valued: /^-n$/ },
    nohup: {},
    npx: { plain: /^(-y|--yes|--no|--no-install)$/ },
    setsid: { plain: /^-[cfw]+$/ },
    stdbuf: { plain: /^-[eio]\w+$/, valued: /^-[eio]$/ },
    strace: { plain: /^-[cft]+$/ },
    sudo: { plain: /^-[EHn]+$/, valued: /^-[gu]$/ },
    taskset: { plain: /^-c$/, operands: 1 },
    time: { plain: /^-[pv]$/ },
    timeout: {
      plain: /^(-v|-[ks]\w+|--(foreground|preserve-status|signal=.*|kill-after=.*))$/,
      valued: /^-[ks]$/,
      operands: 1,
    },
    uvx: {},
    ...{ 'bundle exec': {}, 'pipenv run': {}, 'pdm run': {}, 'poetry run': {} },
    ...{ 'npm exec': {}, 'pnpm exec': {}, 'pnpm dlx': {}, 'yarn exec': {}, 'yarn dlx': {} },
    'uv run': {
      plain: /^(-q|--(quiet|frozen|locked|no-sync|all-extras|(with|extra|group|python)=.*))$/,
      valued: /^--(with|extra|group|python)$/,
    },
    xargs: { plain: /^(-[0rt]+|-[dILnP].+|--null|--no-run-if-empty)$/, valued: /^-[dILnP]$/ },
  }),
);

const SHELLS = setOf('sh bash dash ash zsh ksh mksh yash fish csh tcsh pwsh powershell cmd');
const FIND_ACTIONS = setOf('-exec -execdir -ok -okdir');
const MAX_FIND_ACTIONS = 20;
const FROM_INPUT: Word = { value: '…', kind: 'unknown' };

export function nestedIn(words: readonly Word[]): Nested {
  const program = programOf(words[0]!.value);
  const rest = words.slice(1);
  if (SHELLS.has(program) || program === 'su') return inShell(rest);
  if (program === 'eval') return { script: rest };
  if (program === 'trap') return { script: rest.filter((word) => !isFlag(word)).slice(0, 1) };
  if (program === 'alias') return { script: rest.map(afterEquals) };
  if (program === 'watch') return { script: withoutLeading(rest, /^(-.*|[\d.]+)$/) };
  if (program === 'find') return inFind(words);
  if (program === 'command' && /^-[vV]$/.test(rest[0]?.value ?? '')) return {};
  if (/^python[\d.]*$/.test(program)) return inPython(words);
  const runner = RUNNERS.get(program);
  if (runner) return inRunner(program, runner, words, 1);
  const subcommand = RUNNERS.get(`${program} ${rest[0]?.value}`);
  return subcommand ? inRunner(program, subcommand, words, 2) : {};
}

/** `python -m pip` is `pip`. */
function inPython(words: readonly Word[]): Nested {
  const at = words.findIndex(({ value }, index) => index > 0 && !/^-[uB]$/.test(value)) + 1;
  const isModule = words[at - 1]?.value === '-m' && at < words.length;
  return isModule ? { commands: [{ at, words: words.slice(at) }], innerAt: at } : {};
}

function inRunner(program: string, runner: Runner, words: readonly Word[], at: number): Nested {
  while (words[at]?.value.startsWith('-')) {
    const { value } = words[at++]!;
    if (value === '--') break;
    if (runner.valued?.test(value)) at++;
    else if (!runner.plain?.test(value)) return { isLost: true };
  }
  at += runner.operands ?? 0;
  const setsVariable = words[at]?.value.includes('=');
  while (words[at]?.value.includes('=')) at++;
  const isLost = words.slice(1, at).some(({ kind }) => kind !== 'literal');
  if (at >= words.length) return { isLost, setsVariable };
  const inner = program === 'xargs' ? withInput(words, at) : words.slice(at);
  const commands = [{ at, words: inner }];
  return { commands, innerAt: at, isLost: isLost || isFlag(inner[0]!), setsVariable };
}

/** xargs adds its input to the command, or puts it in place of the mark that `-I` names. */
function withInput(words: readonly Word[], at: number): Word[] {
  const flag = words.slice(0, at).findLastIndex(({ value }) => value.startsWith('-I'));
  if (flag < 0) return [...words.slice(at), FROM_INPUT];
  return markUnknown(words.slice(at), words[flag]!.value.slice(2) || words[flag + 1]!.value);
}

function inFind(words: readonly Word[]): Nested {
  if (words.filter(({ value }) => FIND_ACTIONS.has(value)).length > MAX_FIND_ACTIONS)
    return { isLost: true };
  const commands = words.flatMap(({ value }, index) => {
    if (!FIND_ACTIONS.has(value)) return [];
    const after = words.slice(index + 1);
    const end = after.findIndex((word) => word.value === ';' || word.value === '+');
    const inner = markUnknown(end < 0 ? after : after.slice(0, end), '{}');
    return inner.length > 0 ? [{ at: index + 1, words: inner }] : [];
  });
  return { commands };
}

function inShell(rest: readonly Word[]): Nested {
  const flag = rest.findIndex(
    ({ value }) => hasShortFlag(value, 'c') || /^(\/[ck]|-command)$/i.test(value),
  );
  if (flag >= 0) return { script: withoutLeading(rest.slice(flag + 1), /^-/) };
  if (rest.some(({ value }) => value === '--version')) return {};
  const [file] = withoutLeading(rest, /^([-+].*|pipefail)$/);
  const isInput = !file || file.kind !== 'literal' || /^\/(dev|proc)\//.test(file.value);
  return { readsInput: isInput || rest[0]?.value === '-s' };
}

function markUnknown(words: readonly Word[], mark: string): Word[] {
  return words.map((word) => (word.value.includes(mark) ? { ...word, kind: 'unknown' } : word));
}

function withoutLeading(words: readonly Word[], pattern: RegExp): readonly Word[] {
  const first = words.findIndex(({ value }) => !pattern.test(value));
  return first < 0 ? [] : words.slice(first);
}

function afterEquals(word: Word): Word {
  return { ...word, value: `${word.value.slice(word.value.indexOf('=') + 1)};` };
}
