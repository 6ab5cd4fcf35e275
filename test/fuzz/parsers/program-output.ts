// What debugged programs, tasks, notebook cells and `ps` print.
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { plainText } from '../../../core/base/src/plain-text';
import { parsePs } from '../../../core/kit/src/process-table';
import { uncaughtException } from '../../../providers/debug/src/debugger/report/crash';
import { linesOf, OutputLog } from '../../../providers/debug/src/debugger/session/output-log';
import { printedIn } from '../../../providers/debug/src/tasks/matchers';
import { Page } from '../../../providers/notebook/src/outputs';
import { chunked, chunkings, floods, soup } from '../inputs';

const TOKENS = [...'a1;^ \r\n\x1b[]\x07', '\x1b[', '\x1b[1m', '\x1b[2K', '\x1b[G', '\x1b]', '\r\n'];
const output = floods(...TOKENS);

function debugged(chunks) {
  const log = new OutputLog();
  for (const chunk of chunks) log.append('stderr', chunk);
  return linesOf(log.since()).map(({ text }) => text);
}

export default {
  "reads a program's output the same at any chunking": fc.property(
    soup(...TOKENS),
    chunkings,
    (text, sizes) => assert.deepEqual(debugged(chunked(text, sizes)), debugged([text])),
  ),

  'finds an exception after any output': fc.property(
    output,
    fc.constantFrom(
      'a.js:1\nthrow e\n^\n\nError: it\n    at a.js:1\n\nNode.js v20.0.0\n',
      'Traceback (most recent call last):\n  File "a.py"\nError: it\n',
    ),
    (before, crash) =>
      assert.equal(uncaughtException(debugged([`${before}\x07\n${crash}`])), 'Error: it'),
  ),

  "finds a task's problem after any output": fc.property(output, (before) => {
    const text = plainText(`${before}\x07\r\n 5%\r\x1b[2K\x1b[31ma.c:12: error: it\x1b[0m\r\n`);
    assert.ok(!text.includes('\r'));
    const problem = {
      file: '/w/a.c',
      line: 12,
      column: 1,
      severity: 'error',
      message: 'error: it',
    };
    assert.deepEqual(printedIn(text, [problem, { ...problem, file: '/w/b.c' }]), [problem]);
  }),

  "keeps a cell's output within its limit": fc.property(
    fc.constantFrom(
      'text/plain',
      'application/vnd.code.notebook.stdout',
      'application/vnd.code.notebook.error',
    ),
    fc.oneof(
      output,
      fc
        .dictionary(fc.constantFrom('name', 'message', 'stack'), fc.jsonValue())
        .map((error) => JSON.stringify(error)),
    ),
    (mime, text) => {
      const page = new Page(1000, '');
      page.addOutputs([{ items: [{ mime, data: Buffer.from(text) }] }]);
      for (const block of page.content) assert.ok(Buffer.byteLength(block.text as string) < 1100);
    },
  ),

  'reads a row of ps, whatever its command': fc.property(
    floods(...'a1/ ', '/Applications/', '/Contents/MacOS/'),
    (command) => {
      const rows = parsePs(
        ` 12  1  12 S ${command.replace(/[\r\n\u2028\u2029]/g, '')} MARK\n`,
        'MARK',
      );
      assert.deepEqual(
        rows.map(({ pid, marked }) => [pid, marked]),
        [[12, true]],
      );
    },
  ),
};
