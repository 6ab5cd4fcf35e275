import { deferred } from '@vscode-mcp/base';
import assert from 'node:assert/strict';
import { ANSWER_GUARD_MS } from '../../../providers/selection-diff/src/delays';
import { AnswerGuard } from '../../../providers/selection-diff/src/diff/answer-guard';

describe('the guard against a second click', () => {
  let now, guard, change;
  beforeEach(() => {
    now = 0;
    guard = new AnswerGuard(() => now);
    change = deferred();
    guard.hold('accepted', change.promise);
  });
  const endChange = () => (change.resolve(), change.promise);

  it('refuses the same verdict however long the screen takes, and not the other', async () => {
    now = 10 * ANSWER_GUARD_MS;
    assert.deepEqual([guard.refuses('accepted'), guard.refuses('rejected')], [true, false]);
    await endChange();
    now += ANSWER_GUARD_MS;
    assert.equal(guard.refuses('accepted'), false);
  });

  it('refuses nothing once it is cleared, also when the change ends later', async () => {
    guard.clear();
    assert.equal(guard.refuses('accepted'), false);
    await endChange();
    assert.equal(guard.refuses('accepted'), false);
  });

  it('refuses a key for as long as it repeats', async () => {
    await endChange();
    for (; now < 5 * ANSWER_GUARD_MS; now += ANSWER_GUARD_MS - 1)
      assert.ok(guard.refuses('accepted'));
    now += 1;
    assert.equal(guard.refuses('accepted'), false);
  });
});
