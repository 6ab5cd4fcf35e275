import assert from 'node:assert/strict';
import {
  describeSelection,
  formatSelection,
  MAX_LISTED_RANGES,
  MAX_SELECTION_LENGTH,
} from '../../../providers/selection-diff/src/selection/describe';

function select(text, offsets, read = (from, to) => text.slice(from, to)) {
  const point = (offset) => {
    const lines = text.slice(0, offset).split('\n');
    return { line: lines.length - 1, character: lines.at(-1).length, offset };
  };
  const spans = offsets.map(([from, to]) => ({ start: point(from), end: point(to) }));
  return describeSelection({ file: 'a.txt' }, spans, read);
}

describe('describing a selection', () => {
  const text = 'one\ntwo\nthree\n';

  it('is null for bare cursors', () => {
    assert.equal(select(text, [[2, 2]]), null);
  });

  it('counts lines from 1, and not the line at whose start it ends', () => {
    const expected = { file: 'a.txt', startLine: 1, endLine: 2, text: 'one\ntwo\n' };
    assert.deepEqual(select(text, [[0, 8]]), expected);
    assert.equal(select(text, [[0, 9]]).endLine, 3);
    assert.equal(select(text, [[3, 4]]).endLine, 1);
  });

  it('joins several parts in document order, and says where each is', () => {
    const selection = select(text, [
      [8, 13],
      [5, 5],
      [0, 3],
    ]);
    assert.deepEqual(selection.ranges, [
      { startLine: 1, endLine: 1 },
      { startLine: 3, endLine: 3 },
    ]);
    assert.equal(
      formatSelection(selection),
      'Selected in a.txt, lines 1-3 (separate parts at 1-1, 3-3):\none\nthree',
    );
  });

  it('bounds the list of ranges, but not the parts', () => {
    for (const count of [MAX_LISTED_RANGES, MAX_LISTED_RANGES + 1]) {
      const offsets = Array.from({ length: count }, (_, line) => [line * 2, line * 2 + 1]);
      const { ranges, endLine, text } = select('x\n'.repeat(count), offsets);
      assert.deepEqual(
        [ranges.length, endLine, text.length],
        [MAX_LISTED_RANGES, count, count * 2 - 1],
      );
    }
  });

  it('cuts the middle only past the limit, and says so', () => {
    const long = `a${'x'.repeat(MAX_SELECTION_LENGTH - 1)}z`;
    assert.equal(select(long, [[0, MAX_SELECTION_LENGTH]]).truncated, undefined);
    const cut = select(long, [[0, long.length]]);
    assert.equal(cut.truncated, true);
    assert.match(cut.text, /^ax+\n\[output truncated: 1 characters cut from the middle\]\nx+z$/);
  });

  it('reads little of a huge selection, and splits no character', () => {
    const huge = `a${'😀'.repeat(1_000_000)}z`;
    let read = 0;
    const { text } = select(huge, [[0, huge.length]], (from, to) => {
      read += to - from;
      return huge.slice(from, to);
    });
    assert.equal(read, 2 * MAX_SELECTION_LENGTH);
    assert.doesNotMatch(text, /\p{Cs}/u);
    assert.match(text, new RegExp(` ${huge.length - MAX_SELECTION_LENGTH + 2} characters`));
  });
});
