import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { root } from '../../rig/support';

/**
 * A window in a network namespace that has nothing but loopback. `socket` listens in there.
 * @param options Those of `Editor.start`, and the `files` of the window's folder.
 */
export async function startIsolatedEditor(options) {
  assert.equal(process.getuid(), 0, 'This test makes a network namespace, so it needs root.');
  const script = path.join(__dirname, 'editor-process.ts');
  const command = [
    process.execPath,
    '-r',
    './test/rig/register.js',
    script,
    JSON.stringify(options),
  ];
  const child = spawn(
    'unshare',
    ['--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...command],
    {
      cwd: root,
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    },
  );
  const exited = once(child, 'exit');
  const next = () => Promise.race([once(child, 'message'), exited]);
  const [about, socket] = await next();
  assert.ok(socket && about?.id, 'The editor did not start.');
  /** Runs `action(window)` beside the editor. It travels as source, so it sees no outer variable. */
  async function inside(action) {
    child.send(String(action));
    const [{ value, error }] = await next();
    assert.ifError(error);
    return value;
  }
  return {
    ...about,
    socket,
    pid: child.pid,
    inside,
    reload: () => inside((window) => window.reload()),
    stop: () => (child.connected && child.disconnect(), exited),
  };
}
