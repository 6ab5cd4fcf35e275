import { attempt } from '@vscode-mcp/base';
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as elapse } from 'node:timers/promises';
import {
  DiscoveryFile,
  removeStaleFiles,
} from '../../../providers/selection-diff/src/companions/discovery-file';
import { assertMode } from '../../rig/platform';
import { scratch, until } from '../../rig/support';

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

  describe('that is lost', () => {
    const delays = { settle: 10, retry: 3600_000, contest: 3600_000 };
    const files = [];
    afterEach(() => files.splice(0).forEach((file) => file.dispose()));
    const place = () => path.join(scratch(), 'agent/ide/1.lock');
    const holds = (name, port) =>
      attempt(() => fs.readFileSync(name, 'utf8')) === `{"port":${port}}`;
    const isBack = (name, port = 1) => until('the file', () => holds(name, port));
    const remove = (name) => fs.rmSync(name, { recursive: true, maxRetries: 5 });

    async function announce(name, port = 1, options = {}) {
      const file = new DiscoveryFile(name, { delays, ...options });
      files.push(file);
      await file.write({ port });
      return file;
    }

    it('comes back each time, and is no newer for it', async () => {
      const name = place();
      await announce(name);
      const { mtimeMs } = fs.statSync(name);
      const above = path.join(name, '../..');
      for (const lose of [
        () => remove(name),
        () => fs.truncateSync(name),
        () => fs.writeFileSync(name, 'other'),
        () => remove(path.dirname(name)),
        () => remove(above),
        // Windows refuses to move a folder above a watched one.
        () => (process.platform === 'win32' ? remove(name) : fs.renameSync(above, `${above}.old`)),
        () => remove(name),
      ]) {
        lose();
        await isBack(name);
        await until('its old time', () => fs.statSync(name).mtimeMs === mtimeMs);
      }
      assertMode(name, 0o600);
    });

    it('stays gone after a disposal', async () => {
      const [name, control] = [place(), place()];
      const [file] = [await announce(name), await announce(control)];
      remove(path.dirname(name));
      await elapse(delays.settle / 2);
      file.dispose();
      remove(control);
      await isBack(control);
      await until('no file', () => !fs.existsSync(name));
    });

    it('gives way to another window with the same file, until that one closes', async () => {
      const name = place();
      const both = [await announce(name, 1), await announce(name, 2)];
      await until('the turns to end', async () => {
        const { ctimeMs } = fs.statSync(name);
        await elapse(20 * delays.settle);
        return fs.statSync(name).ctimeMs === ctimeMs;
      });
      const winner = holds(name, 1) ? 0 : 1;
      both[winner].dispose();
      await isBack(name, 2 - winner);
    });

    it('says once why it cannot come back, and keeps trying', async () => {
      const name = place();
      const warnings = [];
      await announce(name, 1, {
        delays: { ...delays, retry: 10 },
        warn: (why) => warnings.push(why),
      });
      remove(name);
      fs.mkdirSync(name);
      await until('the warning', () => warnings[0]);
      await elapse(50);
      remove(name);
      await isBack(name);
      assert.equal(warnings.length, 1);
    });
  });

  it('is cleared away once its process has ended', async () => {
    const { pid } = spawnSync(process.execPath, ['--version']);
    const kept = [`other-${pid}`, `ours-${process.pid}`];
    const folder = scratch(Object.fromEntries([...kept, `ours-${pid}`].map((name) => [name, ''])));
    await removeStaleFiles(folder, /^ours-(\d+)$/);
    assert.deepEqual(fs.readdirSync(folder).sort(), kept);
  });
});
