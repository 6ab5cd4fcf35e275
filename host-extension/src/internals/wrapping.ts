/**
 * Breaks a text into rows that fit a width in the editor's proportional font: after a space where it
 * can, and sooner with wide letters. The rows join to the text again.
 */
export function wrap(text: string, columns: number): string[] {
  return text.split(/(?<=\n)/).flatMap((line) => {
    const wide = line.match(/[^ -~\n]|[MWmw@%]/gu)?.length ?? 0;
    const fit = Math.floor((columns * line.length) / (line.length + wide)) || 1;
    return line.match(new RegExp(`.{1,${fit}}(?:[ \\n]|$)|.{1,${fit}}`, 'gsu')) ?? [];
  });
}
