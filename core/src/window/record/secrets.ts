// What must not reach the record or the log.
import type { FileEdit } from '@vscode-mcp/api';
import { lastChars, RecentMap } from '@vscode-mcp/base';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { knownTokens } from './known-tokens';
import { namedValues } from './named-values';
import { privateKeys } from './private-keys';
import { readsAsSecret } from './secret-names';
import { HIDDEN, type Span, type TextKind } from './span';

/** Hiding shorter values, such as `1`, would leave nothing to read. */
const MIN_LENGTH = 4;
/** A command or a later call may well hold a word such as `test` for its own reasons. */
const MIN_TELLING_LENGTH = 8;
const MAX_REMEMBERED = 200;
const MAX_REMEMBERED_LENGTH = 4000;
/** A file is searched in slices, with other work in between. Each is seen with some of its neighbours. */
const SLICE = 64_000;
const SLICE_MARGIN = 10_000;

const SOURCE_FILE =
  /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|scala|cs|[ch](?:pp)?|cc|swift|rb|php|dart)$/i;
// eslint-disable-next-line no-control-regex
const COLOUR = /\u001b\[[\d;]{0,40}[mK]/g;

/** @param name An argument's, with those that it lies in, as in `config.env.HOME`. */
export function isSecretName(name: string): boolean {
  return name
    .split('.')
    .some((part) => /^(?:env|stdin)$|tokens$/i.test(part) || readsAsSecret(part) === 'yes');
}

/** The secrets that a command spells out, and so may print. */
export function secretsInCommand(command: string): string[] {
  return namedValues(command, 'command')
    .slice(0, MAX_REMEMBERED)
    .map((span) => command.slice(...span));
}

export function hideSecrets(text: string): string {
  const plain = withoutColours(text);
  return hide(plain, find(plain, 'text'));
}

export async function hideSecretsInEdits(edits: readonly FileEdit[]): Promise<FileEdit[]> {
  const safe: FileEdit[] = [];
  for (const { path, before, after } of edits) {
    const kind = SOURCE_FILE.test(path) ? 'code' : 'text';
    safe.push({
      path,
      before: before && (await hideInFile(before, kind)),
      after: after && (await hideInFile(after, kind)),
    });
  }
  return safe;
}

/** Also hides one call's own secrets, and those of earlier calls. */
export class Secrets {
  /** A terminal can print later what it was given now. */
  private readonly earlier = new RecentMap<string, true>(MAX_REMEMBERED);

  remember(values: readonly string[]): void {
    for (const value of values) {
      if (value.length >= MIN_TELLING_LENGTH && value.length <= MAX_REMEMBERED_LENGTH)
        this.earlier.set(value, true);
    }
  }

  /** @param keep How much of its end to give. What comes before can show that this starts in a secret. */
  inOutput(output: string, own: readonly string[], keep = Infinity): string {
    const text = withoutColours(output);
    const known = occurrences(text, [...own, ...this.earlier.keys()], MIN_LENGTH);
    const from = text.length - lastChars(text, keep).length;
    return hide(text, [...known, ...find(text, 'text')], from);
  }

  inSummary(text: string, own: readonly string[], isCommand: boolean): string {
    const known = occurrences(text, own, isCommand ? MIN_TELLING_LENGTH : MIN_LENGTH);
    return hide(text, [...known, ...find(text, 'command')]);
  }
}

/** A colour can stand between a name and its value. */
function withoutColours(text: string): string {
  return text.replace(COLOUR, '');
}

function find(text: string, kind: TextKind): Span[] {
  return [...privateKeys(text, kind), ...knownTokens(text), ...namedValues(text, kind)];
}

function occurrences(text: string, values: readonly string[], minLength: number): Span[] {
  const spans: Span[] = [];
  const spellings = values
    .filter((value) => value.length >= minLength && value.length <= text.length)
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1), withoutColours(value)]);
  for (const value of new Set(spellings.filter(Boolean))) {
    for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length))
      spans.push([at, at + value.length]);
  }
  return spans;
}

async function hideInFile(text: string, kind: TextKind): Promise<string> {
  const spans: Span[][] = [];
  for (let at = 0; at < text.length; at += SLICE) {
    await nextTurn();
    const from = Math.max(0, at - SLICE_MARGIN);
    const found = find(text.slice(from, at + SLICE + SLICE_MARGIN), kind);
    const moved = found.map(([start, end]): Span => [from + start, from + end]);
    spans.push(moved.filter(([start]) => start >= at && start < at + SLICE));
  }
  return hide(text, spans.flat());
}

/** Spans that overlap or touch become one. */
function hide(text: string, spans: Span[], from = 0): string {
  let [safe, at] = ['', from];
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (end <= at) continue;
    if (start > at || safe === '') safe += text.slice(at, Math.max(at, start)) + HIDDEN;
    at = end;
  }
  return safe + text.slice(at);
}
