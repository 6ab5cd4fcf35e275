import fc from 'fast-check';
import assert from 'node:assert/strict';
import { decodeFile } from '../../../providers/ide/src/text/file-text';
import { positionMap } from '../../../providers/ide/src/text/position-map';
import { applyEdits } from '../../../providers/ide/src/text/text-edits';
import { inFormOf } from '../../../providers/selection-diff/src/diff/text-form';
import { soup } from '../inputs';

const BYTES = [
  0, 10, 0x61, 0x80, 0xbb, 0xbd, 0xbf, 0xc3, 0xd8, 0xe0, 0xed, 0xef, 0xf0, 0xf4, 0xfe, 0xff,
];
const texts = soup(...'ab \r\n', '\r\n');
const linesOf = (text) => text.split(/\r\n?|\n/);

function placeIn(lines, [a, b]: number[]) {
  const line = a % lines.length;
  return { line, character: b % (lines[line].length + 1) };
}
const places = fc.tuple(fc.nat(), fc.nat());

export default {
  'writes back the bytes that it read': fc.asyncProperty(
    fc.constantFrom('', 'efbbbf', 'fffe', 'feff'),
    fc.array(fc.constantFrom(...BYTES), { maxLength: 30, size: 'max' }),
    async (mark, body) => {
      const bytes = Buffer.concat([Buffer.from(mark, 'hex'), Buffer.from(body)]);
      const file = await decodeFile(bytes);
      assert.deepEqual(await file.encode(file.text), bytes);
    },
  ),

  'puts an insertion at its line and column': fc.property(texts, places, (text, numbers) => {
    const lines = linesOf(text);
    const start = placeIn(lines, numbers);
    const edited = applyEdits({ text, hasStrayBytes: false }, [
      { range: { start, end: start }, newText: 'new' },
    ]);
    const line = lines[start.line];
    const changed = `${line.slice(0, start.character)}new${line.slice(start.character)}`;
    assert.deepEqual(linesOf(edited.text), lines.with(start.line, changed));
  }),

  'maps a place in a text to a place in the next': fc.property(
    texts,
    texts,
    places,
    (a, b, numbers) => {
      const [before, after] = [linesOf(a), linesOf(b)];
      const place = placeIn(before, numbers);
      assert.deepEqual(positionMap(before, before)(place), place);
      const { line, character } = positionMap(before, after)(place);
      // Lines that were cut from the end lead to just past it, which the editor takes for the end.
      assert.ok(line >= 0 && line <= after.length && character >= 0);
      assert.ok(character <= (after[line] ?? '').length);
    },
  ),

  "gives an edited proposal its line ends, and keeps the person's lines": fc.property(
    texts,
    texts,
    (proposal, edited) => {
      fc.pre(!(proposal + edited).includes('\ufeff'));
      assert.equal(inFormOf(proposal, linesOf(proposal).join('\n')), proposal);
      assert.deepEqual(linesOf(inFormOf(proposal, linesOf(edited).join('\n'))), linesOf(edited));
    },
  ),
};
