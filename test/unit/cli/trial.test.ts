import assert from 'node:assert/strict';
import { describeTrial, forOthers, hasFailure } from '../../../core/src/cli/doctor/trial-report';
import { runStep } from '../../../core/src/window/trial/step';

describe('the report of doctor --try', () => {
  const reportOf = (home, detail, patches = {}) =>
    forOthers({ home, system: 'OS', patches, steps: [{ name: 'a step', result: 'ok', detail }] });

  it('shortens the home folder in each spelling, and no other folder', () => {
    const detail = (...given: [string, string]) => reportOf(...given).steps[0].detail;
    assert.equal(detail('/home/al', '/home/al/x\n/home/alice'), '~/x /home/alice');
    assert.equal(detail('C:\\Users\\A (b)', 'c:/users/a (b)/x C:\\\\Users\\\\A (b)'), '~/x ~');
    assert.equal(detail('/', '/usr/bin'), '/usr/bin');
    assert.doesNotMatch(JSON.stringify(reportOf('/home/al', '')), /home/);
  });

  it('fails for a patch that did not take hold, and guesses at none', () => {
    const report = reportOf('/', '', { reports: false, providers: true });
    assert.ok(hasFailure(report));
    assert.ok(!hasFailure(reportOf('/', '', { providers: true })));
    assert.match(
      describeTrial(report),
      /took hold +providers\nfailed +reports\nnot tried +dialogs/,
    );
  });
});

describe('a step of doctor --try', () => {
  async function runWith(answers) {
    const signals = {};
    const left = [];
    const callTool = (tool, _input, signal) => {
      signals[tool] = signal;
      return answers[tool] ? Promise.resolve(answers[tool]) : new Promise<never>(() => {});
    };
    const run = async ({ call, afterwards }) => {
      afterwards('close');
      await call('open');
      return call('use', {}, /right/);
    };
    const outcome = await runStep(
      { name: 'it', extension: '', tools: [], run },
      { folder: '', callTool, signal: new AbortController().signal, patches: {}, left },
      { step: 20, cleaning: 20 },
    );
    return { outcome, signals, left };
  }
  const says = (text, isError = false) => ({ content: [{ type: 'text', text }], isError });

  it('cancels a tool that never answers, and closes what was opened', async () => {
    const { outcome, signals, left } = await runWith({ open: says(''), close: says('') });
    assert.match(outcome.detail, /^use: The step did not end/);
    assert.deepEqual([signals['use'].aborted, signals['close'].aborted, left], [true, false, []]);
  });

  it('fails on a wrong answer, and tells of what it could not close', async () => {
    const answers = { open: says(''), use: says('wrong'), close: says('stuck', true) };
    const { outcome, left } = await runWith(answers);
    assert.deepEqual(outcome, { result: 'failed', detail: 'use answered: wrong' });
    assert.deepEqual(left, ['After it, close: stuck']);
  });

  it('does not miss what never opened', async () => {
    const { left } = await runWith({ open: says('no', true), close: says('none', true) });
    assert.deepEqual(left, []);
  });
});
