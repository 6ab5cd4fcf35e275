// Our hooks in the shell speak through an OSC sequence that terminals ignore. It carries a key
// that only this terminal's shell holds, so a program's output cannot imitate it.
const OSC = 7733;
const KINDS = ['begin', 'jobs', 'end', 'cwd', 'prompt', 'ready', 'exit', 'redraw'] as const;
const MAX_MARKER_CHARS = 8192;
/** The value of a `ready` that only keeps the editor's stream open, and ends no prompt. */
export const OWN = 'own';

/**
 * - `begin`: a run's output starts. Its value is `<run number>;<columns>;<rows>`.
 * - `end`, `exit`: the run, or the shell, is over. The value is the status.
 * - `jobs`: the run leaves the shell with background jobs.
 * - `cwd`: where the shell is.
 * - `prompt`, `ready`: the prompt starts, with the last status, and has been drawn.
 * - `redraw`: text of ours that only mends the tab starts, with a value, or ends.
 */
export type MarkerKind = (typeof KINDS)[number];

export interface Marker {
  readonly kind: MarkerKind;
  readonly value: string;
}

export function marker(key: string, kind: MarkerKind, value = ''): string {
  return `\x1b]${OSC};${key};${kind};${value}\x07`;
}

/** Splits a stream into text and markers, wherever its chunks are cut. */
export class MarkerScanner {
  private readonly pattern: RegExp;
  private readonly prefixes: string[];
  private held = '';
  private lastValue = '';

  constructor(key: string) {
    this.prefixes = [
      ...KINDS.map((kind) => `\x1b]${OSC};${key};${kind};`),
      '\x1b]633;',
      '\x1b]9;4;',
    ];
    this.pattern = new RegExp(
      `\x1b\\](?:${OSC};${key};(${KINDS.join('|')})|633|9;4);([^\x07\x1b]{0,${MAX_MARKER_CHARS}})\x07`,
      'g',
    );
  }

  /** The editor's own sequences are dropped, but for its end of prompt, which counts as `ready`. */
  scan(chunk: string): (string | Marker)[] {
    const data = this.held + chunk;
    const parts: (string | Marker)[] = [];
    let start = 0;
    for (const match of data.matchAll(this.pattern)) {
      const [whole, kind, value = ''] = match;
      parts.push(data.slice(start, match.index));
      if (kind) parts.push({ kind: kind as MarkerKind, value });
      else if (value === 'B') parts.push({ kind: 'ready', value: this.isAfterFinish ? OWN : '' });
      this.lastValue = value;
      start = match.index + whole.length;
    }
    const escape = data.lastIndexOf('\x1b');
    const end = escape >= start && this.mayBeMarker(data.slice(escape)) ? escape : data.length;
    parts.push(data.slice(start, end));
    this.held = data.slice(end);
    return parts.filter((part) => part !== '');
  }

  private get isAfterFinish(): boolean {
    return /^D(;|$)/.test(this.lastValue);
  }

  private mayBeMarker(text: string): boolean {
    return this.prefixes.some(
      (prefix) =>
        prefix.startsWith(text) ||
        (text.startsWith(prefix) &&
          text.length <= prefix.length + MAX_MARKER_CHARS &&
          !text.includes('\x07')),
    );
  }
}
