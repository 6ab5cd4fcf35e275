import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { changedFiles } from '../../../providers/ide/src/diagnostics/changed-files';
import { factsOf, printProblem } from '../../../providers/ide/src/diagnostics/problems';
import { declarationsOf, flattenOutline } from '../../../providers/ide/src/symbols/outline';
import { isWindows } from '../../rig/platform';
import { scratch } from '../../rig/support';

describe('an outline', () => {
  const lines = ['class Shape {', '  int area(int area) {}', '}', 'int area() {}'];
  const range = (first, last) => ({
    start: { line: first, character: 0 },
    end: { line: last, character: lines[last].length },
  });
  const symbol = (name, first, last) => ({
    name,
    kind: 0,
    location: { range: range(first, last) },
  });
  const outline = flattenOutline([
    symbol('area()', 3, 3),
    symbol('area(int)', 1, 1),
    symbol('Shape', 0, 2),
  ]);
  const found = (name) => declarationsOf(name, outline, lines).map(({ position }) => position);

  it('nests flat symbols by their ranges', () => {
    assert.deepEqual(
      outline.map(({ parents, name }) => [...parents, name].join('/')),
      ['Shape', 'Shape/area(int)', 'area()'],
    );
  });

  it('finds the name itself, plain or dotted', () => {
    assert.deepEqual(found('area'), [
      { line: 1, character: 6 },
      { line: 3, character: 4 },
    ]);
    assert.deepEqual(found('Shape.area'), [{ line: 1, character: 6 }]);
    assert.deepEqual(found('ape.area'), []);
  });
});

describe('a problem', () => {
  it('prints on one line, with its source and code', () => {
    const problem = { path: 'a', line: 1, column: 2, severity: 1, message: 'One\r\n  two' };
    assert.equal(printProblem(problem), 'a:1:2 warning One two');
    assert.equal(printProblem({ ...problem, source: 'x', code: 0 }), 'a:1:2 warning One two (x 0)');
  });

  it('is one of a bounded list of facts, which says when it is cut', () => {
    const problem = { file: '/a', line: 1, column: 2, severity: 0, message: 'x'.repeat(5000) };
    const stale = { kind: 'may be stale' };
    const json = JSON.stringify(factsOf(Array(5000).fill(problem), Array(5000).fill(stale)));
    assert.ok(json.length > 490_000 && json.length < 501_000);
    assert.deepEqual(JSON.parse(json).caveats, [{ code: 'may-be-stale' }, { code: 'cut' }]);
  });
});

describe('changed files', () => {
  const { signal } = new AbortController();

  it('are those under the folder, even where the repository starts above it', async () => {
    const odd = isWindows ? 'new/a b.ts' : 'new/"a" b.ts';
    const top = scratch({
      'other.ts': '',
      [`é pkg/${odd}`]: '',
      'é pkg/x.log': '',
      '.gitignore': '*.log',
    });
    const folder = path.join(top, 'é pkg');
    assert.equal(await changedFiles('git', folder, signal), undefined);
    execFileSync('git', ['init', '-q'], { cwd: top });
    const changed = await changedFiles('git', folder, signal);
    assert.deepEqual([...changed.keys()], [path.join(folder, odd)]);
    await assert.rejects(
      changedFiles(path.join(top, 'no-git'), folder, signal),
      /git was not found/,
    );
  });
});
