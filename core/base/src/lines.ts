/** Empty, or ending in a newline. */
export function endLine(text: string): string {
  return text === '' || text.endsWith('\n') ? text : `${text}\n`;
}

/** Where an offset lies in a text, counting from 1. */
export function lineAndColumn(text: string, offset: number): { line: number; column: number } {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return { line: lines.length, column: lines.at(-1)!.length + 1 };
}

/** The commonest line end of a text; of equals, the first. Nothing for a single line. */
export function usualLineEnd(text: string): string | undefined {
  const counts = new Map<string, number>();
  for (const end of text.match(/\r\n?|\n/g) ?? []) counts.set(end, (counts.get(end) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** The first `max` items, and the number of the others. */
export function someOf(items: readonly string[], max: number): string[] {
  return [...items.slice(0, max), ...(items.length > max ? [`… ${items.length - max} more`] : [])];
}
