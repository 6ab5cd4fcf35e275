import fc from 'fast-check';
import assert from 'node:assert/strict';
import {
  DIALOG_COLUMNS,
  DIALOG_ROWS,
  dialogPages,
} from '../../../host-extension/src/internals/dialog-pages';
import {
  LOG_PERIOD_MS,
  MAX_LOGGED_LINE_LENGTH,
  MAX_LOGGED_LINES,
  OutputLog,
} from '../../../providers/external-mcp/src/upstream/output-log';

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
