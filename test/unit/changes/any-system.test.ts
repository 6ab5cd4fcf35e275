// The other tests of the log need a POSIX shell and git. These run on Windows too.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../../rig/support';
import { desks, snapshot } from './desk';

const FILES = { 'src/a.ts': 'one\r\ntwo\r\nthree\r\nfour\r\n', 'old/é b.ts': 'b\n', 'c.ts': 'c\n' };

describe('a turn on any system', () => {
  const desk = desks();
  const work = (it) => () => {
    writeFiles(it.root, {
      'src/a.ts': FILES['src/a.ts'].replace('one', '1'),
      'new/deep/d.ts': 'd\n',
    });
    fs.renameSync(it.path('old/é b.ts'), it.path('new/b.ts'));
    fs.rmdirSync(it.path('old'));
  };

  it('is checked, undone after a reload, and restored', async () => {
    const it = desk(FILES, '');
    const before = snapshot(it.root);
    const { files } = await it.turn(work(it));
    const after = snapshot(it.root);
    assert.deepEqual(
      files.map(({ path, movedFrom }) => [path, movedFrom]),
      [
        ['new/b.ts', 'old/é b.ts'],
        ['new/deep/d.ts', undefined],
        ['old/é b.ts', undefined],
        ['src/a.ts', undefined],
      ],
    );
    const checked = it.unchecked().find(({ file }) => file === path.join('src', 'a.ts'));
    assert.equal(checked.before, FILES['src/a.ts']);
    it.reload();
    await it.undo(it.turns[0]);
    assert.deepEqual(snapshot(it.root), before);
    await it.redo(it.turns[0]);
    assert.deepEqual(snapshot(it.root), after);
  });

  it('leaves what the person saved during it', async () => {
    const it = desk(FILES, '');
    const turn = await it.turn(async () => {
      work(it)();
      await it.save({ 'c.ts': 'mine\n', 'src/a.ts': it.read('src/a.ts').replace('four', 'IV') });
    });
    await it.undo(turn);
    assert.deepEqual(['c.ts', 'src/a.ts'].map(it.read, it), [
      'mine\n',
      'one\r\ntwo\r\nthree\r\nIV\r\n',
    ]);
  });
});
