import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { DiskWatcher, LIMITS } from '../../../providers/ide/src/workspace/disk-watcher';
import { linuxOnly } from '../../rig/platform';
import { scratch, writeFiles } from '../../rig/support';

// Only Linux has told of a write by the time that the write returns.
linuxOnly(() => {
  describe('the disk watcher', () => {
    let folder;
    let watcher;
    const changes = new Set();

    /** What has been reported once `act` is done and the watcher is drained, with no other wait. */
    async function reported(act) {
      changes.clear();
      act();
      await watcher.drain();
      return [...changes];
    }

    const watch = (files, limits = LIMITS) =>
      reported(() => {
        folder = scratch(files);
        const report = ({ kind, file }) => changes.add(`${kind} ${path.relative(folder, file)}`);
        watcher = new DiskWatcher(folder, report, limits);
      });
    const write = (files) => reported(() => writeFiles(folder, files));

    afterEach(() => watcher.dispose());

    it('reports files written just before it began', async () => {
      assert.deepEqual(await watch({ 'src/a': '' }), ['created src/a']);
    });

    it('has every write by the time it is drained', async () => {
      await watch({ 'src/a': '' });
      for (let round = 0; round < 200; round++) {
        assert.deepEqual(await write({ 'src/a': `${round}` }), ['modified src/a']);
      }
    });

    it('takes a file replaced by renaming for a modified one', async () => {
      await watch({ a: '' });
      const replace = () => {
        writeFiles(folder, { draft: 'new' });
        fs.renameSync(path.join(folder, 'draft'), path.join(folder, 'a'));
      };
      assert.deepEqual(await reported(replace), ['modified a']);
    });

    it('follows folders that come, go and are replaced', async () => {
      await watch({});
      const remove = () => fs.rmSync(path.join(folder, 'x'), { recursive: true });
      assert.deepEqual(await write({ 'x/y/a': '' }), ['created x/y/a']);
      await reported(() => (remove(), writeFiles(folder, { 'x/y/b': '' })));
      assert.deepEqual(await write({ 'x/y/b': '1' }), ['modified x/y/b']);
      assert.ok((await reported(remove)).includes('deleted x'));
    });

    it('skips dependencies, hidden folders, and folders past its limit', async () => {
      const files = { 'node_modules/a': '', '.git/a': '', 'one/a': '', 'one/two/a': '' };
      await watch(files, { ...LIMITS, folders: 2 });
      assert.deepEqual(await write(files), ['modified one/a']);
    });
  });
});
