import fc from 'fast-check';
import assert from 'node:assert/strict';
import { indentationOf } from '../../../providers/ide/src/edits/indentation';
import { decodeFile, isShownAs } from '../../../providers/ide/src/text/file-text';
import { named } from '../../../core/base/src';
import { countThatFits, excerpt } from '../../../providers/ide/src/text/listing';
import {
  columnAt,
  occurrences,
  positionAt,
  wordAt,
} from '../../../providers/ide/src/text/positions';
import { applyEdits } from '../../../providers/ide/src/text/text-edits';

const seeded = { seed: 5, numRuns: 300 };
const edit = ([line, character, endLine, endCharacter], newText) => ({
  range: { start: { line, character }, end: { line: endLine, character: endCharacter } },
  newText,
});
const apply = (text, ...edits) => applyEdits({ text, hasStrayBytes: false }, edits).text;

describe('positions', () => {
  it('count a character outside the BMP, and a tab, as one column', () => {
    assert.deepEqual(positionAt(['\t😀a'], 1, 3), { line: 0, character: 3 });
    assert.equal(columnAt('\t😀a', 3), 3);
  });

  it('go to the editor and back, for any line', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'binary' }), fc.nat(), (line, n) => {
        const column = (n % ([...line].length + 1)) + 1;
        assert.equal(columnAt(line, positionAt([line], 1, column).character), column);
      }),
      seeded,
    );
  });

  it('are refused just past the end, never clamped', () => {
    assert.deepEqual(positionAt(['ab'], 1, 3), { line: 0, character: 2 });
    assert.throws(() => positionAt(['ab'], 1, 4), /Column 4 is out of range/);
    assert.throws(() => positionAt(['ab'], 2, 1), /Line 2 is out of range/);
  });

  it('find whole words only, whatever they hold', () => {
    const columns = (line, word) => [...occurrences([line], word)].map((each) => each.character);
    assert.deepEqual(columns('a $a a_ éa (a)', 'a'), [0, 12]);
    assert.deepEqual(columns('x .btn-big a+b', '.btn-big'), [2]);
    assert.equal(wordAt(['f(größe)'], { line: 0, character: 4 }), 'größe');
  });
});

describe('a file as text', () => {
  it('comes back as the same bytes, whatever they are', () =>
    fc.assert(
      fc.asyncProperty(
        fc.constantFrom('', 'efbbbf', 'fffe', 'feff'),
        fc.uint8Array({ maxLength: 40 }),
        async (bom, body) => {
          const bytes = Buffer.concat([Buffer.from(bom, 'hex'), body]);
          const file = await decodeFile(bytes);
          assert.deepEqual(await file.encode(file.text), bytes);
        },
      ),
      { ...seeded, numRuns: 2000 },
    ));

  it('keeps stray bytes around an edit, and refuses an edit of them', async () => {
    const file = await decodeFile(Buffer.from('é old ü', 'latin1'));
    const { text } = applyEdits(file, [edit([0, 2, 0, 5], 'newer')]);
    assert.equal((await file.encode(text)).toString('latin1'), 'é newer ü');
    assert.throws(() => applyEdits(file, [edit([0, 0, 0, 1], 'e')]), /not UTF-8/);
  });

  it('refuses text that its encoding cannot hold', async () => {
    const codec = {
      name: 'latin1',
      decode: async (bytes) => bytes.toString('latin1'),
      encode: async (text) => Buffer.from(text, 'latin1'),
    };
    const file = await decodeFile(Buffer.from([0xe9]), codec);
    assert.deepEqual(await file.encode('éü'), Buffer.from([0xe9, 0xfc]));
    await assert.rejects(file.encode('日'), /cannot hold/);
  });

  it("equals the editor's, apart from BOM and line ends", async () => {
    const file = await decodeFile(Buffer.from('\ufeffa\r\nb\né'));
    assert.ok(isShownAs(file, 'a\nb\né'));
    assert.ok(!isShownAs(file, 'a\nb\nü'));
  });
});

describe('text edits', () => {
  it("leave other line ends alone, and give new lines the file's own", () => {
    assert.equal(apply('a\r\nb\nc\r\n', edit([2, 0, 2, 1], 'x\ny')), 'a\r\nb\nx\r\ny\r\n');
  });

  it('keep the order of insertions at one place, and take any end past the file', () => {
    const edits = [edit([0, 0, 99, 0], 'z'), edit([0, 0, 0, 0], '1'), edit([0, 0, 0, 0], '2')];
    assert.equal(apply('a\nb', ...edits), '12z');
  });

  it('must not overlap', () => {
    assert.throws(() => apply('abc', edit([0, 0, 0, 2], ''), edit([0, 1, 0, 3], '')), /overlap/);
  });
});

describe('indentation', () => {
  const configured = { tabSize: 4, insertSpaces: true };
  it('follows the text, and the settings where the text shows none', () => {
    assert.deepEqual(indentationOf('/**\n * a\n */\nb', configured), configured);
    assert.deepEqual(indentationOf('a\n  b\n    c\n  d\n', configured), {
      ...configured,
      tabSize: 2,
    });
    assert.deepEqual(indentationOf('a\n\tb\n', configured), { ...configured, insertSpaces: false });
  });
});

describe('listings', () => {
  it('fit by bytes', () => {
    assert.equal(countThatFits(['é', 'é'], 6), 2);
    assert.equal(countThatFits(['é', 'é'], 5), 1);
  });

  it('show a long line around the match, in whole characters', () => {
    assert.equal(excerpt(`  ${'a'.repeat(200)}`, 0), 'a'.repeat(200));
    assert.equal(excerpt('a'.repeat(201), 0), `${'a'.repeat(200)}…`);
    assert.match(
      excerpt(`${'😀'.repeat(500)}.needle${'😀'.repeat(500)}`, 1001),
      /^…(😀)+\.needle(😀)+…$/u,
    );
  });

  it('name five and count the rest', () => {
    assert.equal(named([...'abcde']), 'a, b, c, d, e');
    assert.equal(named([...'abcdef']), 'a, b, c, d, e and 1 more');
  });
});
