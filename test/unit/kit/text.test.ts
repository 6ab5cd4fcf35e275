import { cutMiddle, inert, OutputBuffer, visible } from '@vscode-mcp/base';
import fc from 'fast-check';
import assert from 'node:assert/strict';

const seeded = { seed: 20, numRuns: 300 };
const anyText = fc.string({ unit: 'binary', maxLength: 80, size: 'max' });

describe('kit: text', () => {
  it('cuts the middle between characters, within the budget', () => {
    fc.assert(
      fc.property(anyText, fc.integer({ min: 0, max: 120 }), (text, max) => {
        const marker = '<<cut>>';
        const cut = cutMiddle(text, max, () => marker);
        if (Buffer.byteLength(text) <= max) return assert.equal(cut, text);
        const [head, tail] = cut.split(`\n${marker}\n`);
        assert.ok(text.startsWith(head) && text.endsWith(tail) && cut.isWellFormed());
        const kept = Buffer.byteLength(head + tail);
        assert.ok(kept <= max && kept >= max - 7);
      }),
      seeded,
    );
  });

  it('buffers the same two ends at any chunking', () => {
    fc.assert(
      fc.property(
        anyText,
        fc.integer({ min: 1, max: 100 }),
        fc.array(fc.integer({ min: 1, max: 70 }), { minLength: 1 }),
        (text, max, sizes) => {
          const bytes = Buffer.from(text);
          const buffer = new OutputBuffer(max);
          for (let at = 0, n = 0; at < bytes.length; n++)
            buffer.append(bytes.subarray(at, (at += sizes[n % sizes.length])));
          const { head, tail } = buffer.read(max);
          assert.equal(
            tail ? `${head}\n|\n${tail}` : `${head}`,
            cutMiddle(text, max, () => '|'),
          );
        },
      ),
      seeded,
    );
  });

  it('spells out invisible characters', () => {
    assert.equal(
      visible('a\u202eb\u200b\t\r\n é😀\u00a0\x1b'),
      'a\\u{202e}b\\u{200b}\\t\\r\n é😀\\u{a0}\\u{1b}',
    );
  });

  it('leaves no link, icon or second line in a label', () => {
    assert.doesNotMatch(inert('[a](command:b) $(alert)\nnext'), /\]\(|\$\(|\n/);
    assert.equal(inert('abc', 3), 'abc');
    assert.equal(inert('ab😀', 3), 'ab…');
  });
});
