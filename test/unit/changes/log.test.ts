import assert from 'node:assert/strict';
import path from 'node:path';
import { Deadline, deferred } from '../../../core/base/src';
import { placesAt, placesOf } from '../../../providers/changes/src/log/places';
import { oneFile } from '../../../providers/changes/src/undo/choices';
import { describeOnPosix } from '../../rig/platform';
import { writeFiles } from '../../rig/support';
import { COMMIT, desks, INIT } from './desk';

const BRANCH = `${INIT}; git checkout -qb other; echo other > a; echo other > b; git rm -q c; mkdir d; echo d > d/d; ${COMMIT}; git checkout -q main`;

describeOnPosix('the log of changes', () => {
  const desk = desks();
  const branched = (more = '') =>
    desk({ a: 'a\n', b: 'b\n', c: 'c\n', e: 'e\n' }, `${BRANCH}; ${more}`);

  for (const line of [
    'git checkout -q other',
    'git pull -q . other',
    'git merge -q other',
    'git rebase -q other',
    'git reset -q --hard other',
    'git checkout -q other; git checkout -q main; git checkout -q other',
    'git worktree add -q inner other',
  ]) {
    it(`takes "${line}" for no edit`, async () => {
      const it = branched();
      assert.deepEqual([await it.turn(line), it.unchecked()], [undefined, []]);
    });
  }

  it('sees an edit that is committed at once, and one beside a checkout or a rebase', async () => {
    const it = branched();
    await it.turn(`echo mine > e; ${COMMIT}; git rebase -q other`);
    assert.deepEqual(it.unchecked(), [{ file: 'e', before: 'e\n' }]);
    await it.turn([
      'git checkout -q other',
      'git checkout -q main; git checkout -q --detach other~; echo more >> a',
    ]);
    assert.deepEqual(it.unchecked(), [{ file: 'a', before: 'a\n' }]);
  });

  it('has only the conflict of a merge that stopped', async () => {
    const it = branched(`echo main > a; ${COMMIT}`);
    await it.turn('git merge -q other || true');
    assert.deepEqual(it.unchecked(), [{ file: 'a', before: 'main\n' }]);
  });

  it("can give back the person's uncommitted work that a reset has thrown away", async () => {
    const it = branched('echo precious >> a; echo precious >> e');
    await it.undo(await it.turn('git reset -q --hard other'));
    assert.deepEqual([it.read('a'), it.read('e')], ['a\nprecious\n', 'e\nprecious\n']);
  });

  it('blames nobody for what changes between tools, or for what the person saves during one', async () => {
    const it = desk({ a: 'a\n', b: 'b\n' });
    await it.tool('true');
    it.sh('echo outside > a');
    await it.tool(async () => {
      await it.save({ b: 'saved\n' });
      it.sh('echo agent >> a; echo agent >> b');
    });
    assert.deepEqual(it.unchecked(), [
      { file: 'a', before: 'outside\n' },
      { file: 'b', before: 'saved\n' },
    ]);
  });

  it('gives the check a before that has what the person saved in the same file since', async () => {
    const it = desk({ a: '1\n2\n3\n', b: '1\n' });
    await it.tool(async () => {
      it.sh('sed -i s/1/agent/ a b');
      await it.save({ a: 'agent\n2\nmine\n', b: 'agent, mine\n' });
    });
    assert.deepEqual(it.unchecked(), [
      { file: 'a', before: '1\n2\nmine\n' },
      { file: 'b', before: '1\n', isUnsure: true },
    ]);
  });

  it("gives an edit tool its own file alone, also while another agent's command runs", async () => {
    const it = desk({ a: 'a\n', b: 'b\n' });
    const [endCommand, endEdit] = [await it.start('one'), await it.start('two', ['a'])];
    it.sh('echo 2 > a; echo 1 > b');
    await endEdit();
    await endCommand();
    assert.deepEqual(
      [it.unchecked('one'), it.unchecked('two')],
      [[{ file: 'b', before: 'b\n' }], [{ file: 'a', before: 'a\n' }]],
    );
  });

  it('is unsure where two commands ran at once, and undoes that only file by file', async () => {
    const it = desk({ a: 'a\n' });
    const ends = [await it.start('one'), await it.start('two')];
    it.sh('echo x > a');
    for (const end of ends) await end();
    for (const name of ['one', 'two'])
      assert.deepEqual(it.unchecked(name), [{ file: 'a', before: 'a\n', isUnsure: true }]);
    assert.match(
      (await it.undo(it.turns[0])).message,
      /someone else may have made the change: a\./,
    );
    assert.equal(it.read('a'), 'x\n');
    await it.undo(it.turns[0], oneFile('a'));
    assert.equal(it.read('a'), 'a\n');
  });

  it('takes what changes between tools as possibly that of a command left running', async () => {
    const it = desk({ a: 'a\n', b: 'b\n' });
    await it.log.beginTool(it.place, { agent: it.agent(), key: 'left', isBackground: true });
    it.sh('echo late > a');
    await it.tool('echo other > b', 'two');
    await it.tool('true');
    const b = { file: 'b', before: 'b\n', isUnsure: true };
    assert.deepEqual(it.unchecked(), [{ file: 'a', before: 'a\n', isUnsure: true }, b]);
    assert.deepEqual(it.unchecked('two'), [b]);
  });

  describe('work that outlasts its call', () => {
    async function leftRunning() {
      const it = desk({ a: 'a\n', b: 'b\n', c: 'c\n' });
      const prompt = async (text) => {
        await it.log.beginTurn(it.agent(), [it.place], text);
      };
      await prompt('first');
      const { promise, resolve } = deferred();
      await it.tool(() => it.log.leaveRunning(it.agent(), 'call', [it.place], promise));
      // Nobody waits for the log to take in a turn's start or the work's end, but the next tool.
      const settled = () => it.log.asPerson(it.root, async () => undefined);
      return { it, prompt, settled, end: async () => (resolve(), await promise, settled()) };
    }
    const pathsOf = (it) =>
      it.turns.map(({ prompt, files }) => [prompt, files.map((it) => it.path)]);

    it('is undone with its turn once it has ended, and owns nothing after that', async () => {
      const { it, end } = await leftRunning();
      it.sh('echo late > a');
      await it.save({ b: 'mine\n' });
      await end();
      it.sh('echo outside > c');
      await it.tool('true');
      assert.deepEqual(it.unchecked(), [{ file: 'a', before: 'a\n' }]);
      await it.undo(it.turns[0]);
      assert.deepEqual(['a', 'b', 'c'].map(it.read, it), ['a\n', 'mine\n', 'outside\n']);
    });

    it('is followed in later turns, but not between them, for as long as it runs', async () => {
      const { it, prompt, settled } = await leftRunning();
      await it.log.endTurn(it.agent());
      await settled();
      it.sh('echo between > b');
      await prompt('second');
      await settled();
      it.sh('echo late > a');
      await it.tool('true');
      assert.deepEqual(it.unchecked(), [{ file: 'a', before: 'a\n', isUnsure: true }]);
      assert.deepEqual(pathsOf(it), [['second', ['a']]]);
    });

    it('belongs to its turn if it ends after the agent has stopped', async () => {
      const { it, settled, end } = await leftRunning();
      await it.log.endTurn(it.agent());
      await settled();
      it.sh('echo late > a');
      await end();
      assert.deepEqual([pathsOf(it), it.turns[0].hasEnded], [[['first', ['a']]], true]);
    });

    it('neither is sure nor casts doubt on others once its agent may be gone', async () => {
      const { it, end } = await leftRunning();
      it.agent().activeAt = 0;
      await it.tool('echo other > b', 'two');
      it.sh('echo late > a');
      await end();
      assert.deepEqual(it.unchecked('two'), [{ file: 'b', before: 'b\n' }]);
      assert.deepEqual(it.unchecked(), [{ file: 'a', before: 'a\n', isUnsure: true }]);
    });
  });

  it('is unsure of what changed after a tool that was denied', async () => {
    const it = desk({ a: 'a\n' });
    await it.start();
    it.sh('echo outside > a');
    await it.turn('true');
    assert.deepEqual(it.unchecked(), [{ file: 'a', before: 'a\n', isUnsure: true }]);
  });

  it('has an ignored file checked if an edit tool names it, and says when it saw no start', async () => {
    const it = desk({ '.gitignore': 'out\n', 'out/a.ts': 'old\n' });
    assert.equal(await it.log.endTool(it.place, { agent: it.agent(), key: 'lost' }), 'unseen');
    const end = await it.start('one', ['out/a.ts']);
    it.sh('echo new > out/a.ts');
    await end();
    assert.deepEqual(it.unchecked(), [{ file: 'out/a.ts', before: 'old\n' }]);
    assert.deepEqual(it.turns[0].unkept, [{ path: 'out/a.ts', why: 'ignored', isMinor: false }]);
  });

  it('says so when a tool ran before the files were known', async () => {
    const it = desk({ a: 'a\n' });
    const run = { agent: it.agent(), key: 'hurried' };
    await it.log.beginTool(it.place, run, new Deadline(0));
    assert.equal(await it.log.endTool(it.place, run), 'unseen');
  });

  it('looks at nothing in a folder that holds its own store, but for what an edit tool names', async () => {
    const it = desk({});
    const place = { root: path.dirname(it.storage), folder: path.dirname(it.storage) };
    const file = path.join(place.root, 'a.ts');
    const gaps = [];
    for (const files of [undefined, new Set([file])]) {
      const run = { agent: it.agent(), key: 'run', files };
      await it.log.beginTool(place, run);
      writeFiles(place.root, { 'a.ts': `${gaps.length}` });
      gaps.push(await it.log.endTool(place, run));
    }
    assert.deepEqual(
      [gaps, it.log.takeUnchecked(it.agent(), place).map(({ before }) => before)],
      [['home', undefined], ['0']],
    );
  });

  it('misses nothing when more happens than the system can tell of', async () => {
    const it = desk({ a: 'a\n', 'd/b': 'b\n' });
    await it.tool(
      'for n in $(seq 9000); do : > t; : > u; done; rm t u; echo x > a; mv d old; mkdir d; echo b > d/b; rm -r old',
    );
    await it.tool('echo y > d/b');
    assert.deepEqual(
      it.unchecked().map(({ file }) => file),
      ['a', 'd/b'],
    );
  });

  it('goes on with a turn after a reload', async () => {
    const it = desk({ a: 'a\n', b: 'b\n' });
    await it.log.beginTurn(it.agent(), [it.place], 'Both');
    await it.tool('echo 1 > a');
    it.reload();
    await it.tool('echo 2 > b');
    assert.deepEqual(
      it.turns.map(({ prompt, files }) => [prompt, files.length]),
      [['Both', 2]],
    );
  });

  it("follows a worktree's copy of the window's folder, apart from the checkout around it", async () => {
    const it = desk(
      { 'app/a': 'a\n' },
      `${INIT}; git worktree add -q inner; git worktree add -q ../beside`,
    );
    const folder = it.path('app');
    for (const name of ['inner', '../beside']) {
      const place = { root: path.join(it.path(name), 'app'), folder };
      assert.deepEqual(placesAt(it.path(name), [folder]), [place]);
      const file = path.join(place.root, 'a');
      assert.deepEqual(placesOf([file, '/elsewhere'], [folder]), [[place, new Set([file])]]);
    }
    await it.tool(() => writeFiles(it.root, { 'inner/app/a': 'theirs\n' }));
    assert.deepEqual(it.unchecked(), []);
  });
});
