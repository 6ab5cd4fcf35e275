import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { lastingNodes } from '../../../core/src/cli/connect/lasting-node';
import { launcherScript, lostRuntime } from '../../../core/src/cli/connect/launcher';
import { StateFolder } from '../../../core/src/state/state-folder';
import { scratch } from '../../rig/support';

describe("the launcher's Node", () => {
  const MOUNTED = '/tmp/.mount_CursorAb12/usr/share/cursor/cursor';
  const FLATPAK = '/app/extra/vscode/code';
  const choose = (own, { earlier = undefined, other = undefined, present = [] } = {}) =>
    lastingNodes(
      own,
      earlier,
      async () => other,
      (file) => present.includes(file),
    );

  it("is a snap's current revision, where that link is there", async () => {
    const [own, current] = ['/snap/code/217/usr/code', '/snap/code/current/usr/code'];
    assert.deepEqual(await choose(own, { present: [current] }), [current]);
    assert.deepEqual(await choose(own), [own]);
  });

  it("is one that lasts before an AppImage's or a Flatpak's", async () => {
    const [earlier, other] = ['/opt/node', '/usr/bin/node'];
    assert.deepEqual(await choose(MOUNTED, { earlier, other, present: [earlier] }), [
      earlier,
      MOUNTED,
    ]);
    assert.deepEqual(await choose(MOUNTED, { earlier, other }), [other, MOUNTED]);
    assert.deepEqual(await choose(MOUNTED, { earlier: MOUNTED, present: [MOUNTED] }), [MOUNTED]);
    assert.deepEqual(await choose(FLATPAK, { earlier }), [earlier, FLATPAK]);
    assert.deepEqual(await choose(FLATPAK, { other: '/app/bin/node' }), [FLATPAK]);
  });

  if (process.platform === 'win32') return;

  it('is the first that is there, and is lost only when all are', () => {
    const state = new StateFolder(scratch({ 'bin/vscode-mcp.cjs': 'console.log("ran")' }));
    const [launcher, second] = [state.pathOf('bin/vscode-mcp'), path.join(scratch(), "it's")];
    fs.symlinkSync(process.execPath, second);
    fs.writeFileSync(launcher, launcherScript(['/gone/node', second], state.root), { mode: 0o700 });
    assert.equal(String(execFileSync(launcher, { env: { PATH: '/nowhere' } })), 'ran\n');
    assert.equal(lostRuntime(state), undefined);
    fs.rmSync(second);
    assert.equal(lostRuntime(state), '/gone/node');
  });
});
