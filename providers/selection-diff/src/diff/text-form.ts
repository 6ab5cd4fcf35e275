// The editor drops a BOM and gives all lines one kind of end. This puts both back.
import { usualLineEnd } from '@vscode-mcp/base';

const BOM = '\uFEFF';
const LINE_END = /\r\n|\r|\n/g;

/** Always with a BOM, so that the editor reads UTF-8 whatever `files.encoding` says. */
export function bytesForEditor(proposal: string): Buffer {
  return Buffer.from(proposal.startsWith(BOM) ? proposal : BOM + proposal);
}

/** The editor's text, with the proposal's BOM and line ends. */
export function inFormOf(proposal: string, edited: string): string {
  const bom = proposal.startsWith(BOM) ? BOM : '';
  const ends = proposal.match(LINE_END) ?? [];
  const usual = usualLineEnd(proposal);
  if (usual === undefined) return bom + edited;
  if (ends.every((end) => end === usual)) return bom + edited.replace(LINE_END, usual);

  const after = edited.split(LINE_END);
  const sources = matchLines(proposal.slice(bom.length).split(LINE_END), after);
  let previousEnd = '';
  const lines = after.map((line, index) => {
    if (index === after.length - 1) return line;
    const end = ends[sources[index] ?? -1] ?? usual;
    // A lone CR and the LF of an empty line after it would read as one line end.
    previousEnd = previousEnd === '\r' && line === '' && end === '\n' ? '\r' : end;
    return line + previousEnd;
  });
  return bom + lines.join('');
}

/** For each line of `after`, the index of the line of `before` that it was, if any. */
function matchLines(before: readonly string[], after: readonly string[]): (number | undefined)[] {
  if (before.length === after.length) return after.map((_, index) => index);
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  // Between the two, equal lines pair up in order.
  const unpaired = new Map<string, number[]>();
  for (let index = before.length - tail - 1; index >= head; index--) {
    const indexes = unpaired.get(before[index]!) ?? [];
    unpaired.set(before[index]!, indexes);
    indexes.push(index);
  }
  return after.map((line, index) => {
    if (index < head) return index;
    if (index >= after.length - tail) return index + before.length - after.length;
    return unpaired.get(line)?.pop();
  });
}
