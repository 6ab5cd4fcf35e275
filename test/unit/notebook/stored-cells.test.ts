import assert from 'node:assert/strict';
import { placeOnDisk, StoredCells } from '../../../providers/notebook/src/stored-cells';

const code = (id, source) => ({
  cell_type: 'code',
  execution_count: null,
  id,
  metadata: {},
  outputs: [],
  source,
});
const markdown = (id, source) => ({ cell_type: 'markdown', id, metadata: {}, source });
const [a, b] = [code('a', ['x = 1']), markdown('b', ['# é\n', 'text'])];

describe('a change of one stored cell', () => {
  const layouts = {
    "Jupyter's layout": (data) => `${JSON.stringify(data, null, 1)}\n`,
    'tabs, CRLF and a byte order mark': (data) =>
      `\uFEFF${JSON.stringify(data, null, '\t').replaceAll('\n', '\r\n')}`,
    'one line': (data) => JSON.stringify(data),
  };
  for (const [name, write] of Object.entries(layouts)) {
    it(`keeps ${name}, and numbers that JavaScript would not`, () => {
      const fileOf = (...cells) =>
        write({ nbformat_minor: 5, cells, metadata: { 2: 'BIG', 1: 0 } }).replace(
          '"BIG"',
          '[1234567890123456789, 1.0, "\\u00e9"]',
        );
      const stored = StoredCells.of(fileOf(a, b));
      const added = code('c', ['"q"\n', '\ty']);
      assert.equal(stored.replace(0, { source: 'y\nz\n' }), fileOf(code('a', ['y\n', 'z\n']), b));
      assert.equal(stored.replace(0, { source: '' }), fileOf(code('a', []), b));
      assert.equal(stored.replace(0, { kind: 'markdown' }), fileOf(markdown('a', a.source), b));
      assert.equal(stored.replace(1, { kind: 'code' }), fileOf(a, code('b', b.source)));
      for (const at of [0, 1, 2]) {
        const cells = [a, b].toSpliced(at, 0, added);
        assert.equal(stored.insert(at, { source: '"q"\n\ty' }, 'c'), fileOf(...cells));
      }
      assert.deepEqual([stored.delete(0), stored.delete(1)], [fileOf(b), fileOf(a)]);
      const single = StoredCells.of(fileOf(code('a', 'one string')));
      assert.equal(single.replace(0, { source: 'p\nq' }), fileOf(code('a', 'p\nq')));
      assert.equal(single.delete(0), fileOf());
      assert.equal(
        single.insert(0, { kind: 'markdown', source: '# é\ntext' }, 'b'),
        fileOf(b, code('a', 'one string')),
      );
    });
  }

  it('finds a moved cell by its id, and guesses at none', () => {
    const [one, two] = [
      { id: '1', source: 'a' },
      { id: '2', source: 'b' },
    ];
    assert.equal(placeOnDisk([one, two], [{ ...two, source: 'typed' }, one], 0), 1);
    assert.equal(placeOnDisk([one], [one, two], 1), -1);
    const [first, second] = [{ source: 'a\r\n' }, { source: 'b' }];
    assert.equal(placeOnDisk([first, second], [{ source: 'a\n' }, { source: 'typed' }], 0), 0);
    assert.equal(placeOnDisk([first, second], [second, first], 0), -1);
  });
});
