import fc from 'fast-check';
import assert from 'node:assert/strict';
import { uncaughtException } from '../../../providers/debug/src/debugger/report/crash';
import { renderOutput } from '../../../providers/debug/src/debugger/report/output';
import {
  MAX_CHARACTERS,
  MAX_PIECES,
  OutputLog,
} from '../../../providers/debug/src/debugger/session/output-log';

const textOf = ({ pieces }) => pieces.map(({ text }) => text).join('');

describe('debug output', () => {
  it('holds the end of what came, and counts the rest as dropped', () => {
    const write = fc.record({
      stream: fc.constantFrom('stdout', 'stderr'),
      unit: fc.constantFrom('a', 'b\n', 'é'),
      times: fc.constantFrom(0, 1, 700, 90_000, 600_000, 1_200_000),
    });
    const holdsTheEnd = (writes, fraction) => {
      const log = new OutputLog();
      for (const { stream, unit, times } of writes) log.append(stream, unit.repeat(times));
      const all = writes.map(({ unit, times }) => unit.repeat(times)).join('');
      const position = Math.floor(all.length * fraction);
      const excerpt = log.since(position);
      assert.ok(textOf(excerpt) === all.slice(position + excerpt.dropped));
      const held = textOf(log.since()).length;
      assert.ok(held <= MAX_CHARACTERS && held >= Math.min(all.length, MAX_CHARACTERS * 0.9));
    };
    const fraction = fc.double({ min: 0, max: 1, noNaN: true });
    fc.assert(fc.property(fc.array(write, { maxLength: 6 }), fraction, holdsTheEnd), {
      seed: 1,
      numRuns: 40,
    });
  });

  it('drops nothing up to its limits', () => {
    const large = new OutputLog();
    large.append('stdout', 'x'.repeat(MAX_CHARACTERS));
    assert.equal(large.since().dropped, 0);
    large.append('stdout', 'x');
    assert.ok(large.since().dropped > 0);

    const mixed = new OutputLog();
    for (let n = 0; n < MAX_PIECES; n++) mixed.append(n % 2 ? 'stderr' : 'stdout', 'x');
    assert.equal(mixed.since().dropped, 0);
    mixed.append('stdout', 'x');
    assert.equal(mixed.since().dropped, 1);
  });

  it('tells streams apart, joins split lines and colours, and says what it left out', () => {
    const log = new OutputLog();
    for (const text of ['\x1b[3', '1mre', 'd\x1b[0m\r\n\nnext']) log.append('stdout', text);
    log.append('stderr', 'bad\n');
    assert.equal(renderOutput(log.since()), '--- stdout ---\nred\n\nnext\n--- stderr ---\nbad');
    assert.equal(
      renderOutput(log.since(), { maxLines: 1 }),
      '[3 earlier lines not shown]\n--- stderr ---\nbad',
    );
    log.clear();
    assert.equal(renderOutput(log.since()), '');
    log.append('stdout', '😀'.repeat(10));
    assert.equal(
      renderOutput(log.since(), { maxCharacters: 5 }),
      '[the first line is cut]\n--- stdout ---\n…😀😀',
    );
  });

  it('finds an uncaught exception, and none in other complaints', () => {
    const find = (text) => uncaughtException(text.split('\n'));
    assert.equal(find('/a.js:1\nthrow e\n^\n\nError: x\n    at a\n\nNode.js v20.1.0'), 'Error: x');
    assert.equal(find('Uncaught TypeError TypeError: x\n    at a'), 'TypeError: x');
    assert.equal(
      find('Traceback (most recent call last):\n  File "a"\n    ^^\nKeyError: 1'),
      'KeyError: 1',
    );
    assert.equal(find('Error: usage\n^\nsee --help'), undefined);
  });
});
