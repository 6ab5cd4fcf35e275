import fc from 'fast-check';
import assert from 'node:assert/strict';
import { DIALOG_COLUMNS, DIALOG_ROWS, dialogPages } from '../../../host-extension/src/dialog-pages';
import {
  LOG_PERIOD_MS,
  MAX_LOGGED_LINE_LENGTH,
  MAX_LOGGED_LINES,
  OutputLog,
} from '../../../providers/external-mcp/src/upstream/output-log';
import { StdoutReader } from '../../../providers/external-mcp/src/upstream/stdout-reader';

describe("the log of a server's output", () => {
  function setUp() {
    const state = { lines: [], now: 0 };
    return {
      state,
      log: new OutputLog(
        (line) => state.lines.push(line),
        () => state.now,
      ),
    };
  }

  it('joins chunks, drops colours and cuts long lines', () => {
    const { state, log } = setUp();
    const full = 'x'.repeat(MAX_LOGGED_LINE_LENGTH);
    for (const chunk of ['\x1b[31mon', 'e\x1b[0m\r\n\n', `${full}\n${full}y\nlast`])
      log.write(chunk);
    log.flush();
    assert.deepEqual(state.lines, ['one', full, full, 'last']);
  });

  it('skips lines past the limit for a while, but keeps the last words', () => {
    const { state, log } = setUp();
    log.write('a\n'.repeat(MAX_LOGGED_LINES));
    assert.equal(state.lines.splice(0).length, MAX_LOGGED_LINES);
    log.write('b\n');
    log.write('c\n');
    assert.deepEqual(state.lines.splice(0), ['[too much output: skipping some]']);

    state.now += LOG_PERIOD_MS;
    log.write(`${'d\n'.repeat(100_000)}fatal\n`);
    log.flush();
    assert.deepEqual([state.lines[0], state.lines.at(-1)], ['d', 'fatal']);
    assert.ok(state.lines.length <= 2 * MAX_LOGGED_LINES + 1);
  });
});

describe("reading a server's stdout", () => {
  it('finds every message among noise, however it is chunked', () => {
    const text = fc.string({ unit: 'grapheme' });
    const property = fc.property(
      fc.array(fc.tuple(text, text)),
      fc.integer({ min: 1, max: 50 }),
      (pairs, size) => {
        const messages = pairs.map(([, value], id) => ({ jsonrpc: '2.0', id, result: { value } }));
        const data = Buffer.from(
          pairs
            .map(([noise], at) => `${noise}\n${noise}${JSON.stringify(messages[at])}\r\n`)
            .join(''),
        );
        const reader = new StdoutReader();
        const items = [];
        for (let at = 0; at < data.length; at += size)
          items.push(...reader.read(data.subarray(at, at + size)));
        assert.deepEqual(
          items.filter((item) => typeof item !== 'string'),
          messages,
        );
      },
    );
    fc.assert(property, { seed: 1 });
  });
});

describe('the pages of a consent dialog', () => {
  it('start anew only past what fits', () => {
    const rows = 'a\n'.repeat(DIALOG_ROWS);
    const line = 'x'.repeat(DIALOG_COLUMNS * DIALOG_ROWS);
    assert.deepEqual(dialogPages(rows), [rows]);
    assert.deepEqual(dialogPages(`${rows}b`), [rows, 'b']);
    assert.deepEqual(dialogPages(line), [line]);
    assert.deepEqual(dialogPages(`${line}y`), [line, 'y']);
    assert.equal(dialogPages(line.replaceAll('x', 'W')).length, 2);
  });

  it('lose nothing', () => {
    const text = fc.string({ unit: fc.constantFrom(...'a \n🌍', 'x'.repeat(70)), size: 'large' });
    const property = fc.property(text, (whole) => dialogPages(whole).join('') === whole);
    fc.assert(property, { seed: 1 });
  });
});
