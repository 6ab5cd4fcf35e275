import assert from 'node:assert/strict';
import path from 'node:path';
import { withOwnConsole } from '../../../providers/terminal/src/engines/load-pty';
import { root, scratch } from '../../rig/support';

describe('the console behind a pty', () => {
  it('is the one that comes with node-pty, on Windows and where that copy has it', () => {
    const ours = path.join(root, 'node_modules/node-pty');
    const pty = { spawn: (_file, _args, options) => options };
    const optionsOn = (platform, arch, folder) =>
      withOwnConsole(pty, folder, { platform, arch }).spawn('shell', [], { cols: 9 });
    for (const arch of ['x64', 'arm64'])
      assert.deepEqual(optionsOn('win32', arch, ours), { cols: 9, useConptyDll: true });
    assert.deepEqual(optionsOn('win32', 'x64', scratch()), { cols: 9 });
    assert.deepEqual(optionsOn('linux', 'x64', ours), { cols: 9 });
  });
});
