import assert from 'node:assert/strict';
import { describeShell } from './cases';
import { changedHistories } from './shells';
import { useEditor } from './start';

describe('terminals', () => {
  const context = useEditor();

  describeShell('bash', 'shell', () => context);
  describeShell('dash', 'pty', () => context);

  describe('afterwards', () => {
    it("has left the person's history as it was", () => {
      assert.deepEqual(changedHistories(context.home), []);
    });
  });
});
