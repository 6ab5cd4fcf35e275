export function countNewlines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** The first line, with its newline. */
export function firstLine(text: string): string {
  return text.slice(0, text.indexOf('\n') + 1 || undefined);
}

export function firstLines(text: string, count: number): string {
  let end = 0;
  for (let line = 0; line < count && end < text.length; line++) {
    end = text.indexOf('\n', end) + 1 || text.length;
  }
  return text.slice(0, end);
}

/** An unfinished last line counts as one. */
export function lastLines(text: string, count: number): string {
  let start = text.length;
  for (let line = 0; line < count && start > 0; line++) {
    start = start < 2 ? 0 : text.lastIndexOf('\n', start - 2) + 1;
  }
  return text.slice(start);
}
