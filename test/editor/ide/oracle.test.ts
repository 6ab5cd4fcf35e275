import assert from 'node:assert/strict';
import { KINDS } from '../../bench/oracle/edits';
import { QUICK_PROJECT } from '../../bench/oracle/projects';
import { trial } from '../../bench/oracle/trial';

describe('the hooks in a real project', () => {
  // It tests the answers, and not how soon they come.
  before(() => void (process.env.VSMCP_HOOK_TIMEOUT_MS = '50000'));
  after(() => void delete process.env.VSMCP_HOOK_TIMEOUT_MS);

  it('tell what the compiler tells, for seeded edits', async () => {
    const results = [];
    const count = process.env.VSMCP_QUICK ? 3 : KINDS.length;
    for await (const result of trial(QUICK_PROJECT, { seed: 1, count })) results.push(result);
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
