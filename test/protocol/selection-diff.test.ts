import assert from 'node:assert/strict';
import { HANDSHAKE_MS } from '../../core/src/mesh/link/handshake';
import { siteForEachTest } from '../rig/site';
import { until } from '../rig/support';

describe('a client that only listens for the selection', () => {
  const site = siteForEachTest();

  it('hears, through the bridge, a window that was too busy to answer at first', async () => {
    const window = await site().window();
    window.registration.publish('ide/contextUpdate', { selection: null });
    const agent = await site().bridge({ cwd: window.folder });
    // The window runs in this process, so this stalls it past the bridge's patience.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, HANDSHAKE_MS + 1000);
    const { params } = await until('the selection', () => agent.received('ide/contextUpdate')[0]);
    assert.deepEqual(params, { selection: null });
  });
});
