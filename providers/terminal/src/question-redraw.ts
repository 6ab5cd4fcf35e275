// A tab that opened out of sight is made narrow for an instant when it is first shown. The editor
// wraps every other line again afterwards, but the cursor's line stays cut, and that is the question.
import type { Engine } from './engines/engine';
import { marker, type Marker } from './shells/markers';

/** The narrowest that a tab gets. */
const SAFE_COLUMNS = 10;
const MAX_ROWS = 5;

export function mayBeCut(line: string | undefined): line is string {
  return line !== undefined && line.length > SAFE_COLUMNS;
}

/**
 * What writes the cursor's line again, or nothing where part of it may have left the screen.
 * @param columns The width at which the line was written. It still has the rows that it took then.
 */
export function redrawOf(line: string, columns: number): string {
  const rowsAbove = Math.floor(([...line].length - 1) / columns);
  if (rowsAbove >= MAX_ROWS) return '';
  return `${rowsAbove > 0 ? `\x1b[${rowsAbove}A` : ''}\r\x1b[J${line}`;
}

interface Screen {
  /** Of the terminal's markers. */
  readonly key: string;
  readonly engine: Pick<Engine, 'print' | 'readColumns'>;
  /** The cursor's line, while a command runs. */
  readonly question: () => string | undefined;
}

/** Writes a terminal's question again when its tab changes width. */
export class QuestionRedraw {
  /** What arrives meanwhile is our own writing, and no output. */
  isUnderWay = false;
  /** The tab's width, as last seen. */
  private columns?: number;

  constructor(private readonly screen: () => Screen) {}

  /** Call it now and then while a command waits for input: the editor tells of no change of size. */
  async check(): Promise<void> {
    const { engine, question } = this.screen();
    if (mayBeCut(question())) this.noteColumns(await engine.readColumns?.());
  }

  /** The width at which a command begins to write. */
  startAt(columns: number): void {
    this.columns = columns;
  }

  noteColumns(columns: number | undefined): void {
    const before = this.columns;
    this.columns = columns ?? before;
    if (!before || before === this.columns) return;
    const { key, engine, question } = this.screen();
    const line = question();
    if (!mayBeCut(line)) return;
    engine.print(marker(key, 'redraw', 'on') + redrawOf(line, before) + marker(key, 'redraw'));
  }

  noteMarker({ kind, value }: Marker): void {
    this.isUnderWay = kind === 'redraw' && value !== '';
  }
}
