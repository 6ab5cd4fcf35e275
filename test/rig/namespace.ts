import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import os from 'node:os';
import { root } from './support';

/**
 * A suite whose file is run again, in a network namespace that has nothing but loopback.
 * @param options.install Runs first, outside, where the package registries can be reached.
 */
export function describeOffline(title, { file, install }, suite) {
  describe(title, () => {
    if (process.env.VSMCP_OFFLINE) {
      before(() => assert.deepEqual(Object.keys(os.networkInterfaces()), ['lo']));
      return suite();
    }
    it('passes in a network namespace', async function () {
      this.timeout(1_200_000);
      assert.equal(process.getuid(), 0, 'This test makes a network namespace, so it needs root.');
      install();
      const mocha = [process.execPath, 'node_modules/mocha/bin/mocha.js', '--bail', file];
      const child = spawn(
        'unshare',
        ['--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...mocha],
        { cwd: root, stdio: 'inherit', env: { ...process.env, VSMCP_OFFLINE: '1' } },
      );
      assert.deepEqual(await once(child, 'exit'), [0, null]);
    });
  });
}
