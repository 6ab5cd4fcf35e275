import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {
  DiscoveryFile,
  removeStaleFiles,
} from '../../../providers/selection-diff/src/companions/discovery-file';
import { assertMode } from '../../rig/platform';
import { scratch } from '../../rig/support';

describe('a discovery file', () => {
  it('is private, and holds the last write', async () => {
    const name = path.join(scratch(), 'deep/found.json');
    const file = new DiscoveryFile(name);
    await Promise.all([file.write({ port: 1 }), file.write({ port: 2 })]);
    assert.equal(fs.readFileSync(name, 'utf8'), '{"port":2}');
    assertMode(name, 0o600);
    file.dispose();
  });

  it('is gone after a disposal in the middle of a write', async () => {
    const folder = scratch();
    const file = new DiscoveryFile(path.join(folder, 'found.json'));
    const written = file.write({ port: 1 });
    await new Promise(setImmediate);
    file.dispose();
    await written;
    assert.deepEqual(fs.readdirSync(folder), []);
  });

  it('is cleared away once its process has ended', async () => {
    const { pid } = spawnSync(process.execPath, ['--version']);
    const kept = [`other-${pid}`, `ours-${process.pid}`];
    const folder = scratch(Object.fromEntries([...kept, `ours-${pid}`].map((name) => [name, ''])));
    await removeStaleFiles(folder, /^ours-(\d+)$/);
    assert.deepEqual(fs.readdirSync(folder).sort(), kept);
  });
});
