import fc from 'fast-check';
import assert from 'node:assert/strict';
import { bytesForEditor, inFormOf } from '../../../providers/selection-diff/src/diff/text-form';

const asInEditor = (text) => text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
const body = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '\r\n', '\r'), maxLength: 30 });
const proposal = fc.tuple(fc.constantFrom('', '\uFEFF'), body).map((parts) => parts.join(''));
const seeded = { seed: 7, numRuns: 1000 };

describe("a proposal's BOM and line ends", () => {
  it('go to the editor behind exactly one BOM', () => {
    assert.equal(bytesForEditor('é').toString('hex'), 'efbbbfc3a9');
    assert.equal(bytesForEditor('\uFEFFé').toString('hex'), 'efbbbfc3a9');
  });

  it('come back around an edit, with no final newline added', () => {
    assert.equal(inFormOf('\uFEFFa\r\nb', 'a\nnew\nb'), '\uFEFFa\r\nnew\r\nb');
  });

  it('stay with their lines where they are mixed', () => {
    assert.equal(inFormOf('a\r\nb\nc\r\nd\n', 'a!\nb\nc\nd\n'), 'a!\r\nb\nc\r\nd\n');
    assert.equal(inFormOf('a\nb\r\nc\nd', 'top\na\nb\nc\nd\nend'), 'top\na\nb\r\nc\nd\nend');
  });

  it('give the proposal back when the text is the same', () => {
    fc.assert(
      fc.property(proposal, (text) => inFormOf(text, asInEditor(text)) === text),
      seeded,
    );
  });

  it("never change the person's text", () => {
    const keepsText = (text, edited) => asInEditor(inFormOf(text, edited)) === edited;
    fc.assert(fc.property(proposal, body.map(asInEditor), keepsText), seeded);
  });
});
