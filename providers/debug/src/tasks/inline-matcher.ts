// A problem matcher that tasks.json spells out. The API cannot hand one to the editor, so we apply it.
import { attempt, isObject } from '@vscode-mcp/base';
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Configuration } from '../common/configuration';
import { withKnownVariables } from '../common/variables';
import { withBase, type Contributions, type TaskProblem } from './matchers';

const FIELDS = 'file location line column endLine endColumn severity code message'.split(' ');
/** For a single pattern that names no groups. */
const DEFAULT_GROUPS = { file: 1, line: 2, column: 3, message: 0 };
const SEVERITY_WORDS = new Map(
  Object.entries({ error: 'e error', warning: 'w warn warning', info: 'i info hint note' }).flatMap(
    ([severity, words]) => words.split(' ').map((word) => [word, severity] as const),
  ),
);

/** The texts that a problem's lines have given so far, by field. */
type Fields = Record<string, string | undefined>;

interface LinePattern {
  readonly regexp: RegExp;
  readonly groups: Configuration;
}

export class InlineMatcher {
  private recent: string[] = [];
  /** What the first lines gave, while the last pattern goes on matching. */
  private looping?: Fields;

  private constructor(
    private readonly matcher: Configuration,
    private readonly patterns: readonly LinePattern[],
    private readonly folder: string | undefined,
  ) {}

  /** Nothing if its pattern is invalid, or one that only the editor knows. */
  static of(given: unknown, known: Contributions, folder?: string): InlineMatcher | undefined {
    const matcher = isObject(given) ? withBase(given, known) : undefined;
    const named = known.patterns.find(({ name }) => `$${name}` === matcher?.pattern);
    const pattern = named ? (named.patterns ?? named) : matcher?.pattern;
    const patterns = [pattern].flat().map((each) => linePattern(each, !Array.isArray(pattern)));
    if (!matcher || patterns.length === 0 || !patterns.every((each) => each !== undefined)) return;
    return new InlineMatcher(matcher, patterns, folder);
  }

  /** @returns The problem that this line completes. */
  take(line: string): TaskProblem | undefined {
    const last = this.patterns.at(-1)!;
    const next = this.looping && fill(this.looping, last, line);
    if (next) return this.problemOf(next);
    this.looping = undefined;

    this.recent = [...this.recent, line].slice(-this.patterns.length);
    if (this.recent.length < this.patterns.length) return undefined;
    const first = this.patterns
      .slice(0, -1)
      .reduce<Fields | undefined>((all, each, at) => all && fill(all, each, this.recent[at]!), {});
    const fields = first && fill(first, last, line);
    if (!fields) return undefined;
    this.recent = [];
    if (last.groups.loop) this.looping = first;
    return this.problemOf(fields);
  }

  private problemOf(fields: Fields): TaskProblem | undefined {
    const { file, message, location, code } = fields;
    const place = location?.split(',') ?? [
      fields.line,
      fields.column,
      fields.endLine,
      fields.endColumn,
    ];
    const [line, column, endLine, endColumn] = place.map(
      (text) => parseInt(text ?? '') || undefined,
    );
    const isOfFile = this.patterns[0]!.groups.kind === 'file';
    if (!file || !message || (!isOfFile && place[0] === undefined)) return undefined;
    const severity = [fields.severity, this.matcher.severity]
      .map((word) => SEVERITY_WORDS.get(String(word).toLowerCase()))
      .find(Boolean);
    return {
      file: this.locate(file),
      line: line ?? 1,
      column: column ?? 1,
      endLine,
      endColumn,
      severity: severity ?? 'error',
      message,
      code,
      source: typeof this.matcher.source === 'string' ? this.matcher.source : undefined,
    };
  }

  private locate(file: string): string {
    const [kind = 'relative', base] = [this.matcher.fileLocation].flat();
    if (kind === 'absolute') return path.resolve(path.sep, file);
    const bases = [isObject(base) ? base.include : base].flat();
    const candidates = bases.map((each) => {
      const top = withKnownVariables(String(each ?? '${workspaceFolder}'), { folder: this.folder });
      return path.resolve(this.folder ?? path.sep, top, file);
    });
    return candidates.find(existsSync) ?? candidates[0] ?? file;
  }
}

function linePattern(given: unknown, isAlone: boolean): LinePattern | undefined {
  if (!isObject(given) || typeof given.regexp !== 'string') return undefined;
  const regexp = attempt(() => new RegExp(given.regexp as string));
  return regexp && { regexp, groups: isAlone ? { ...DEFAULT_GROUPS, ...given } : given };
}

/** A field keeps its first value, except that the lines of a message add up. */
function fill(before: Fields, { regexp, groups }: LinePattern, line: string): Fields | undefined {
  const match = regexp.exec(line);
  if (!match) return undefined;
  const fields = { ...before };
  for (const field of FIELDS) {
    const text = match[groups[field] as number]?.trim();
    if (field === 'message' && fields.message && text) fields.message += `\n${text}`;
    else fields[field] ??= text;
  }
  return fields;
}
