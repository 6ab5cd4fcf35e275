import assert from 'node:assert/strict';
import { ToastPace } from '../../../host-extension/src/internals/toast-pace';

describe('the pace of notifications', () => {
  it('lets three through at once, and holds a fourth only within the second', () => {
    const pace = new ToastPace();
    assert.deepEqual(
      [0, 0, 100, 200, 200, 5000].map((now) => pace.book(now)),
      [0, 0, 0, 800, 800, 0],
    );
  });

  it('starts a whole burst after the last, and holds the next notification until it is over', () => {
    const pace = new ToastPace();
    assert.deepEqual([pace.bookAll(0), pace.book(100), pace.bookAll(1200)], [0, 900, 800]);
  });
});
