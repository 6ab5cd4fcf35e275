import fc from 'fast-check';
import assert from 'node:assert/strict';
import { toml } from '../../../core/src/cli/connect/toml-format';
import { anyText, soup, unlessRefused } from '../inputs';

const values = fc.constantFrom(
  ...['1', '1.0', '-0.0', '1e3', 'inf', '-inf', 'nan', '0xff', '9223372036854775807', 'true'],
  ...['2020-01-01', '07:32:00', '2020-01-01T07:32:00+01:00', '"a#b"', "'c:\\'", '"\\u007f"'],
  ...['"""\n[s.ours]\n"""', "'''\nx = 1 ''''", '[]', '[\n1,\n[2],\n]', '{}', '{ a.b = "]" }'],
);
const comments = fc.constantFrom('', ' # note', ' # note "a\' = [b]');
/** Each way to write our entry, beside a field `own` of its own and an entry `other`. */
const SHAPES = [
  'other = V C',
  '[s] C\nother = V C',
  '[s.ours] C\nown = V C\n\n[s.other]\na = V C',
  '[ s . "ours" ]\n  command = V C\n  own = V\nC\n[s.ours.env] C\na = V',
  '[s]\nours.own = V C\nother = V C',
  '[s]\nours = { own = V, command = V } C\nother = V',
  's.ours.own = V C\ns.other = V C',
  's = { ours = { own = V }, other = V } C',
  's = { other = V } C\n[[list]] C\na = V',
];
const files = fc
  .tuple(
    fc.constantFrom(...SHAPES),
    fc.infiniteStream(values),
    fc.infiniteStream(comments),
    fc.constantFrom('\n', '\r\n'),
    fc.constantFrom('', '\n'),
  )
  .map(([shape, value, comment, lineEnd, end]) =>
    (shape + end)
      .replace(/V| ?C/g, (mark) => (mark === 'V' ? value : comment).next().value)
      .replaceAll('\n', lineEnd),
  );

/** With plain objects, and dates as they were written. */
function dataOf(text): { s?: { ours?: object } } {
  const plain = (value) => {
    if (value instanceof Date) return value.toISOString();
    if (Array.isArray(value)) return value.map(plain);
    if (typeof value !== 'object') return value;
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, plain(each)]));
  };
  return plain(toml.parse(text));
}

const notesIn = (text) => text.split('# note').length;

export default {
  'sets our fields, and keeps all other data and comments': fc.property(
    files,
    anyText,
    (before, command) => {
      const fields = { command, args: [command, 'b'] };
      const after = toml.set(before, 's', 'ours', fields);
      const data = dataOf(before);
      const ours = { ...data.s?.ours, ...fields };
      assert.deepEqual(dataOf(after), { ...data, s: { ...data.s, ours } });
      assert.equal(notesIn(after), notesIn(before));
    },
  ),

  'removes our entry and nothing else': fc.property(files, (start) => {
    const before = toml.set(start, 's', 'ours', { command: 'x' });
    const { s: { ours: _, ...others } = {}, ...rest } = dataOf(before);
    assert.deepEqual(
      { s: {}, ...dataOf(toml.remove(before, ['s', 'ours'])) },
      { ...rest, s: others },
    );
  }),

  'says where a file is broken, or adds to it': fc.property(
    soup(...'ab1.=,[]{}"\'#\\ \n\n', 'a = 1\n', '[b]\n', '"""', "'''", 'b = ', '\r\n'),
    (before) => {
      if (!unlessRefused(/at line \d+, column \d+$/, () => toml.parse(before))) return;
      const after = toml.set(before, 'section', 'ours', { command: 'x' });
      assert.ok(after.startsWith(before));
      assert.deepEqual(dataOf(after), { ...dataOf(before), section: { ours: { command: 'x' } } });
    },
  ),
};
