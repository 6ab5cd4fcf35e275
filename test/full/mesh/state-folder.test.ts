import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { createBareWindow, tool } from '../../rig/bare-window';
import { siteForEachTest } from '../../rig/site';
import { scratch, until } from '../../rig/support';

// Root ignores permissions, so the folder is a small disk of its own.
describe('a state folder on a disk that fails', () => {
  const site = siteForEachTest();
  const FAULTS = {
    EROFS: (disk) => execFileSync('mount', ['-o', 'remount,ro', disk]),
    ENOSPC: (disk) =>
      assert.throws(() => fs.writeFileSync(path.join(disk, 'filler'), Buffer.alloc(1e6)), /ENOSPC/),
  };

  for (const [code, breakDisk] of Object.entries(FAULTS)) {
    it(`keeps a running window working under ${code}, and names the cause to a new one`, async () => {
      const disk = scratch();
      execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=256k', 'tmpfs', disk]);
      site().defer(() => execFileSync('umount', ['--lazy', disk]));
      const home = path.join(disk, 'state');
      const tools = [tool('write', () => 'ran', { effect: 'write' })];
      const running = await site().window({ home, tools, settings: { approvalMode: 'ask' } });
      breakDisk(disk);

      const call = (await running.connect()).text('write');
      (await until('a question', () => running.questions[0])).answer('trust');
      assert.equal(await call, 'ran');
      assert.match(running.warnings[0], new RegExp(`your answer was not stored.*${code}`));

      const late = createBareWindow({ home, settings: { port: site().port } });
      site().defer(late.dispose);
      await assert.rejects(late.runtime.start(), new RegExp(code));
      const { stdout } = await site().cli(['doctor'], {
        env: { VSMCP_HOME: home, HOME: disk, PATH: '/nowhere' },
      });
      assert.match(stdout, new RegExp(`^fault .*cannot be written.*${code}`, 'm'));
      assert.deepEqual(
        fs.readdirSync(home, { recursive: true }).filter((name) => String(name).endsWith('.tmp')),
        [],
      );
    });
  }
});
