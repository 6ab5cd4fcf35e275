const MAX_EXCERPT = 200;

export function countThatFits(lines: readonly string[], maxBytes: number): number {
  let bytes = 0;
  const first = lines.findIndex((line) => (bytes += Buffer.byteLength(line) + 1) > maxBytes);
  return first < 0 ? lines.length : first;
}

/** A source line for a result: trimmed, and where it is long, the part around `index`. */
export function excerpt(line: string, index: number): string {
  if (line.trim().length <= MAX_EXCERPT) return line.trim();
  const start = Math.max(index - MAX_EXCERPT / 4, 0);
  const end = start + MAX_EXCERPT;
  const part = line.slice(start, end).replace(/^\p{Cs}|\p{Cs}$/gu, '');
  return `${start > 0 ? '…' : ''}${part.trim()}${end < line.length ? '…' : ''}`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ');
}

/** By code unit, so that the order is the same in every locale. */
export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}
