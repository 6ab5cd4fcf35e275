import assert from 'node:assert/strict';
import { assertSameCheckout } from '../../../providers/debug/src/common/checkout';
import { buildPatterns, printedIn } from '../../../providers/debug/src/tasks/matchers';
import { reportTests } from '../../../providers/debug/src/tests/report';
import { testId } from '../../../providers/debug/src/tests/tree';

function item(label, parent = undefined) {
  const uri = { fsPath: '/a.js', path: '/a.js' };
  const range = parent && { start: { line: 0 } };
  const made = { id: label, label, parent, uri, range, children: new Map() };
  parent?.children.set(label, made);
  return made;
}

describe('the report of a test run', () => {
  const file = item('a.js');
  const suite = item('suite', file);
  const [one, two] = [item('one', suite), item('two', suite)];
  const report = (states, asked = [file]) => {
    const outcomes = new Map(
      states.map(([item, state]) => [
        testId(item),
        { item, state, messages: [{ message: 'why' }] },
      ]),
    );
    return reportTests({ asked, outcomes, errors: [], output: '' }, { displayPath: String }).text;
  };

  it('counts a suite only where it failed by itself', () => {
    assert.equal(
      report([
        [one, 'passed'],
        [two, 'failed'],
        [suite, 'failed'],
        [file, 'failed'],
      ]),
      '1 passed, 1 failed, 0 skipped\nFAILED /a.js:1 suite > two\n  why',
    );
    assert.match(
      report([
        [one, 'passed'],
        [suite, 'failed'],
      ]),
      /^1 passed, 1 failed.*\n.* suite\n/,
    );
  });

  it('names the tests that gave no result, and leaves out those not asked for', () => {
    assert.match(report([[one, 'passed']]), /\[incomplete: 1 test gave no result: suite > two\]$/);
    assert.equal(
      report(
        [
          [one, 'passed'],
          [two, 'skipped'],
        ],
        [one],
      ),
      '1 passed, 0 failed, 0 skipped',
    );
  });

  it('gives no counts where nothing ran', () => {
    assert.match(
      report([
        [one, 'skipped'],
        [two, 'skipped'],
      ]),
      /^No test ran: 2 skipped\n.*failed build/,
    );
    assert.match(report([]), /^The test extension reported no result/);
    assert.match(
      report([
        [one, 'errored'],
        [two, 'errored'],
      ]),
      /^The tests failed to build/,
    );
    assert.match(report([[file, 'failed']]), /^The tests failed to build/);
  });
});

describe('tasks', () => {
  it('finds the line that says ready, through a name or a base', () => {
    const named = [{ name: 'watch', background: { endsPattern: { regexp: 'done' } } }];
    const matchers = ['$watch', { base: '$watch' }, { background: { endsPattern: 'up' } }, '$tsc'];
    assert.deepEqual(buildPatterns(matchers, { matchers: named, patterns: [] }).ends, [
      /done/,
      /done/,
      /up/,
    ]);
  });

  it('takes as its own only the problems that it printed', () => {
    const own = { file: '/w/a.c', line: 12, message: 'unused x' };
    const others = [
      { ...own, line: 40 },
      { ...own, file: '/w/b.c' },
      { ...own, message: 'typo' },
    ];
    assert.deepEqual(printedIn('a.c:12:3: unused x', [own, ...others]), [own]);
  });

  it("does not run the window's checkout for an agent in another", () => {
    assertSameCheckout({ folders: ['/w'], projectFolders: ['/w'] }, 'tasks');
    const elsewhere = { folders: ['/w'], projectFolders: ['/w/tree'] };
    assert.throws(() => assertSameCheckout(elsewhere, 'tasks'), /You work in \/w\/tree/);
  });
});
