// What the log of changes costs, in repositories of three sizes.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeServer } from '../../scripts/lib/programs';
import { commitAll } from '../editor/ide/project';
import { Editor } from '../rig/editor';
import { scratch } from '../rig/support';
import { compare, ourLongestHold, reportValue, START_HOLD_MS, timed } from './measure';

const SIZES = [500, 5000, 50_000];
const ROUNDS = { rounds: 21, warmup: 3 };
const IDLE_MS = 5000;

function repository(size) {
  const file = (n) => [`src/${n % 50}/${Math.floor(n / 1000)}/${n}.txt`, `File ${n}\n`.repeat(40)];
  const folder = scratch(Object.fromEntries(Array.from({ length: size }, (_, n) => file(n))));
  // Packing its objects would run on beside the measurements.
  execFileSync('sh', ['-c', 'git init -q && git config gc.auto 0'], { cwd: folder });
  commitAll(folder);
  return folder;
}

function bytesUnder(folder) {
  if (!fs.existsSync(folder)) return 0;
  return fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => fs.statSync(path.join(folder, name)))
    .reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);
}

export default async function () {
  const editor = await Editor.start({ extensions: ['ide', 'changes'] });
  const store = path.join(editor.userData, 'User/globalStorage/vscode-mcp.changes');
  try {
    const commands = new Map();
    const windows = [];
    for (const size of SIZES) {
      const [folder, files] = [repository(size), `${size.toLocaleString('en')} files`];
      const window = await editor.open(folder);
      const agent = await window.connect();
      await editor.doors.cli(['connect', 'claude', '--write'], { env: { HOME: editor.home } });
      const { hooks } = JSON.parse(
        fs.readFileSync(path.join(editor.home, '.claude/settings.json'), 'utf8'),
      );
      const hook = (event, fields = {}) => {
        const { command, args } = hooks[event][0].hooks[0];
        const input = JSON.stringify({
          hook_event_name: event,
          session_id: 's',
          cwd: folder,
          ...fields,
        });
        assert.equal(spawnSync(command, args, { input, encoding: 'utf8' }).stdout, '');
      };
      const shell = { tool_name: 'Bash', tool_input: { command: 'true' } };
      const command = (work = () => {}) => (
        hook('PreToolUse', shell),
        work(),
        hook('PostToolUse', shell)
      );
      commands.set(size, command);
      windows.push(window);

      const tell = (moment) =>
        agent.text('agent_event', { moment, session: 'w', directory: folder, timeout_ms: 50_000 });
      // The window answers a prompt before it has looked, and a tool's start after.
      const begin = async () => (await tell('turn_begins'), await tell('tool_starts'));
      const stored = bytesUnder(store);
      let firstMs;
      const hold = await ourLongestHold(window, async () => (firstMs = await timed(begin)));
      await tell('turn_ends');
      if (size === SIZES[0]) continue;

      reportValue({ name: `The first look at ${files}`, value: firstMs, unit: 'ms' });
      reportValue({
        name: `The first look at ${files}: longest hold by our code`,
        value: hold,
        unit: 'ms',
        limit: START_HOLD_MS,
      });
      const baseline = () =>
        timed(() => spawnSync('git', ['status', '--porcelain'], { cwd: folder }));
      await compare({
        name: `A turn's start in the window, at ${files}, against \`git status\``,
        ours: async () => [await timed(begin), await tell('turn_ends')][0],
        ...{ baseline, target: 1, selfTimed: true, ...ROUNDS },
      });
      await compare({
        name: `A turn's start with its hook's process, at ${files}, against \`git status\``,
        ours: () => timed(() => hook('UserPromptSubmit', { prompt: 'Go' })),
        ...{ baseline, target: 1, selfTimed: true, ...ROUNDS },
      });
      command(() =>
        [0, 1, 2, 3, 4].forEach((n) =>
          fs.appendFileSync(path.join(folder, `src/${n}/0/${n}.txt`), `${size}\n`),
        ),
      );
      reportValue({
        name: `The store's growth for a turn that edits 5 of ${files}`,
        value: (bytesUnder(store) - stored) / 1024,
        unit: 'KB',
        limit: 10,
      });
    }

    const name = 'The hooks around a command that changes nothing, at 50,000 files';
    const ours = () => commands.get(50_000)();
    const bare = () => spawnSync(codeServer().node, ['-e', '']);
    await compare({
      name: `${name}, against a bare start of Node`,
      target: 8,
      ours,
      baseline: bare,
      ...ROUNDS,
    });
    await compare({
      name: `${name}, against 500 files`,
      target: 1.5,
      ours,
      baseline: () => commands.get(500)(),
      ...ROUNDS,
    });

    // Links between windows and streams to clients have heartbeats, so the last window is left alone.
    const last = windows.pop();
    for (const window of windows) await window.close();
    await last.disconnectAgents();
    await sleep(IDLE_MS);
    reportValue({
      name: 'An idle window that follows 50,000 files: longest hold by our code',
      value: await ourLongestHold(last, () => sleep(IDLE_MS)),
      ...{ unit: 'ms', limit: 0 },
    });
  } finally {
    await editor.stop();
  }
}
