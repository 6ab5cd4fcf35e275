import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { isAlive, root, scratch, until } from '../../rig/support';

const OWNER = `
const { spawnTree } = require('@vscode-mcp/base');
const { tree } = spawnTree('sh', ['-c', process.argv[1]], { env: process.env, stdio: 'ignore' });
process.on('message', () => tree.kill().then(() => process.exit()));`;

describe("a command that has started the person's programs", () => {
  for (const ending of ['the command is ended', 'the window is killed']) {
    it(`leaves tmux and an editor, with what runs in them, when ${ending}`, async () => {
      const folder = scratch();
      const socket = path.join(folder, 'tmux');
      // A shell under the editor's name stands in for it.
      fs.copyFileSync('/bin/sh', path.join(folder, 'code'));
      const waiter = (name) => `sh -c "echo \\$\\$ > ${name}; exec sleep 60"`;
      const script = `cd ${folder}
        tmux -S ${socket} -f /dev/null new -d '${waiter('pane')}'
        (setsid ./code -c '${waiter('terminal')}; true' &)
        setsid ${waiter('stray')} &
        sleep 60`;
      const owner = spawn(process.execPath, ['-r', './test/rig/register.js', '-e', OWNER, script], {
        cwd: root,
        stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
      });
      const pidOf = (name) => {
        const file = path.join(folder, name);
        return until(name, () => fs.existsSync(file) && Number(fs.readFileSync(file, 'utf8')));
      };
      const [pane, terminal, stray] = await Promise.all(['pane', 'terminal', 'stray'].map(pidOf));
      try {
        if (ending === 'the window is killed') owner.kill('SIGKILL');
        else owner.send('end');
        await once(owner, 'exit');
        await until('the stray to end', () => !isAlive(stray));
        assert.deepEqual([pane, terminal].map(isAlive), [true, true]);
      } finally {
        if (isAlive(terminal)) process.kill(terminal);
        execFileSync('tmux', ['-S', socket, 'kill-server']);
      }
    });
  }
});
