import assert from 'node:assert/strict';
import fs from 'node:fs';
import { Person } from '../../rig/person';
import { writeFiles } from '../../rig/support';
import { leaveFile, personInFile } from '../debug/sharing';
import { valuesOf } from '../debug/tracing';
import { WITH_A_PAUSE } from './desk';

export function tests(bench) {
  const run = (args = {}) => bench.agent.text('run_tests', args);

  it('finds the tests in a cold window, and leaves the keys in a terminal', async () => {
    const person = new Person(bench.window);
    await person.sitInTerminal();
    assert.match(
      await person.typeThrough(() => run()),
      /^2 passed, 1 failed, 1 skipped\nFAILED test\/sum\.spec\.js:8 sum > of three\n {2}Expected values[^]*\n {2}expected: 6\n {2}actual: 5\nOutput:\nadding up$/,
    );
  });

  it('runs a file or a name as it is on disk', async () => {
    assert.equal(await run({ name: 'sum > of nothing' }), '1 passed, 0 failed, 0 skipped');
    const file = 'test/other.spec.js';
    fs.appendFileSync(`${bench.folder}/${file}`, "it('is new', () => null.x);\n");
    assert.match(await run({ file }), /^1 passed, 1 failed.*\nFAILED \S*:2 is new/);
  });

  it('does not call a failed build 0 failed', async () => {
    writeFiles(bench.folder, { 'test/bad.spec.js': "it('parses', () => {);\n" });
    assert.match(
      await bench.agent.error('run_tests', { file: 'test/bad.spec.js' }),
      /^The tests failed to build.*\nERROR test\/bad\.spec\.js\n[^]*SyntaxError/,
    );
    fs.rmSync(`${bench.folder}/test/bad.spec.js`);
  });

  it('traces a test by the name that was printed, beside a person who has not saved', async () => {
    const person = await personInFile(bench);
    const trace = await person.typeThrough(
      () =>
        bench.agent.text('debug_trace', {
          test: 'sum > of three',
          at: ['sum.js:4'],
        }),
      WITH_A_PAUSE,
    );
    await leaveFile(bench);
    assert.deepEqual(valuesOf(trace, 'i'), ['1', '2']);
    assert.match(trace, /\nTests: 0 passed, 1 failed, 0 skipped\nFAILED test\/sum\.spec\.js:8/);
  });
}
