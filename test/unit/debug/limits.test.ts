import { Deadline, deferred, testCall } from '@vscode-mcp/base';
import assert from 'node:assert/strict';
import {
  NEW_OUTPUT_CHARACTERS,
  newOutput,
} from '../../../providers/debug/src/debugger/report/output';
import { REQUEST_TIMEOUT_MS } from '../../../providers/debug/src/delays';
import {
  evaluate,
  MAX_RESULT_CHARACTERS,
} from '../../../providers/debug/src/debugger/tools/evaluate';
import { useFakeTimers } from '../../rig/fake-timers';
import { conversations } from './sessions';

describe("the debug provider's limits", () => {
  const clock = useFakeTimers();

  it("waits 20 s for an adapter's answer", async () => {
    const late = deferred();
    const answer = (command) => (command === 'late' ? late.promise : new Promise(() => {}));
    const { adapter } = conversations().open({ answer });
    const [answered, unanswered] = [adapter.request('late'), adapter.request('never')];
    clock.tick(REQUEST_TIMEOUT_MS - 1);
    late.resolve({ ok: true });
    assert.deepEqual(await answered, { ok: true });
    clock.tick(1);
    await assert.rejects(unanswered, /did not answer "never" within 20 s/);
  });

  it('gives 10,000 characters of an evaluation', async () => {
    const answer = (_command, { expression }) => ({ result: 'x'.repeat(Number(expression)) });
    const { run, adapter } = conversations().open({ answer });
    const focus = { run, adapter, threadId: 1, frame: { id: 1 } };
    const of = (length) => evaluate(focus, String(length), new Deadline(1000), testCall());
    assert.equal(await of(MAX_RESULT_CHARACTERS), 'x'.repeat(10_000));
    assert.match(await of(MAX_RESULT_CHARACTERS + 1), /^x{10000}… \[cut at 10000 characters/);
  });

  it('gives the last 8,000 characters of new output', () => {
    const { run, event } = conversations().open();
    const after = (length) => {
      event('output', { category: 'stdout', output: 'x'.repeat(length) });
      return newOutput(run, 'client');
    };
    assert.match(after(NEW_OUTPUT_CHARACTERS), /^New output:\n--- stdout ---\nx{8000}$/);
    assert.match(after(NEW_OUTPUT_CHARACTERS + 1), /first line is cut.*\n.*\n…x{8000}$/);
  });
});
