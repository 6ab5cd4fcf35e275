import { excerpt } from '../text/listing';
import { columnAt } from '../text/positions';

export interface Match {
  /** From the folder searched. */
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly text: string;
}

/** ripgrep gives what is not UTF-8 in base64. */
interface Data {
  readonly text?: string;
  readonly bytes?: string;
}

interface MatchRecord {
  readonly data: {
    readonly path: Data;
    readonly lines: Data;
    readonly line_number: number;
    readonly submatches: readonly { start: number }[];
  };
}

/** The first match on each line of one of ripgrep's JSON records. */
export function parseMatches(record: string): Match[] {
  if (!record.startsWith('{"type":"match"')) return [];
  const { data } = JSON.parse(record) as MatchRecord;
  const file = bytesOf(data.path).toString();
  const bytes = bytesOf(data.lines);
  const matches: Match[] = [];
  let line = data.line_number;
  let lineStart = 0;
  for (const { start } of data.submatches.length > 0 ? data.submatches : [{ start: 0 }]) {
    if (start < lineStart) continue;
    let lineEnd = bytes.indexOf('\n', lineStart);
    for (; lineEnd >= 0 && lineEnd < start; lineEnd = bytes.indexOf('\n', lineStart)) {
      lineStart = lineEnd + 1;
      line++;
    }
    if (lineEnd < 0) lineEnd = bytes.length;
    const text = bytes.toString('utf8', lineStart, lineEnd);
    const index = bytes.toString('utf8', lineStart, start).length;
    matches.push({ file, line, column: columnAt(text, index), text: excerpt(text, index) });
    lineStart = lineEnd + 1;
    line++;
  }
  return matches;
}

function bytesOf({ text, bytes = '' }: Data): Buffer {
  return text === undefined ? Buffer.from(bytes, 'base64') : Buffer.from(text);
}
