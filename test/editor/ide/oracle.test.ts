import assert from 'node:assert/strict';
import { KINDS } from '../../bench/oracle/edits';
import { QUICK_PROJECT } from '../../bench/oracle/projects';
import { trial } from '../../bench/oracle/trial';

describe('the hooks in a real project', () => {
  it('tell what the compiler tells, for each kind of edit', async () => {
    const results = [];
    for await (const result of trial(QUICK_PROJECT, { seed: 1, count: KINDS.length }))
      results.push(result);
    for (const { edit, untold, falseAlarms, markers } of results) {
      const name = `${edit.kind} in ${edit.file}`;
      assert.deepEqual(
        { name, untold, falseAlarms, markers },
        { name, untold: [], falseAlarms: [], markers: [] },
      );
    }
    assert.ok(results.some(({ isBreak }) => isBreak));
  }).timeout(300_000);
});
