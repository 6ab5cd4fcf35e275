// npm run soak -- [--minutes 10] [--seed 1]
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { RECONNECT_MS } from '../../providers/terminal/src/delays';
import { PROVIDERS } from '../reference/product';
import { Editor } from '../rig/editor';
import { root, scratch, until } from '../rig/support';
import { Callers, PROJECT } from './callers';
import { ENDING_FAULTS, GENTLE_FAULTS, SERVER_SCRIPT, settle } from './faults';
import { excess, ourFiles, ourProcesses, resourcesOf } from './resources';
import { seededRandom } from './random';
import { checkoutsOf, SHOP, turnAndUndo, withWorktree } from './turns';

const { values } = parseArgs({
  options: { minutes: { type: 'string', default: '10' }, seed: { type: 'string', default: '1' } },
});
const totalMs = Number(values.minutes) * 60_000;
const seed = Number(values.seed);

async function soak() {
  assert.ok(
    totalMs > 0 && Number.isInteger(seed),
    'Give --minutes a positive number and --seed a whole one.',
  );
  const server = { command: process.execPath, args: [path.join(root, SERVER_SCRIPT)] };
  const editor = await Editor.start({
    extensions: PROVIDERS,
    fixtures: ['mocha', 'chat-tools'],
    settings: {
      'vscode-mcp.mcpServers': { all: server },
      'vscode-mcp.shareTerminals': 'always',
      'vscode-mcp.satelliteTimeoutMs': 30_000,
      'chat.disableAIFeatures': false,
    },
  });
  try {
    const world = { editor, windows: [], random: seededRandom(seed), tally: {} };
    for (const name of ['one', 'two', 'three'])
      world.windows.push(await editor.open(withWorktree(scratch({ ...PROJECT, ...SHOP }, name))));
    const callers = new Callers(world, seed);

    async function phase(name, share, faults) {
      console.log(`${name}, for ${Math.round((share * totalMs) / 1000)} s`);
      const end = Date.now() + share * totalMs;
      const calling = callers.run();
      while (Date.now() < end) {
        await sleep(500 + world.random.below(3000));
        const fault = world.random.pick(faults);
        world.tally[fault.name] = (world.tally[fault.name] ?? 0) + 1;
        await fault(world);
      }
      await callers.stop(calling);
      await settle(world);
    }

    // A reload would hide a leak, so resources are compared across a phase that has none.
    await settle(world);
    await callers.warmUp();
    for (const checkout of world.windows.flatMap(checkoutsOf)) await turnAndUndo(world, checkout);
    await phase('Warming up', 0.1, GENTLE_FAULTS);
    const start = await Promise.all(world.windows.map(resourcesOf));
    await phase('Faults inside the windows', 0.4, GENTLE_FAULTS);
    for (const [at, window] of world.windows.entries()) {
      let now;
      const hasReturned = async () =>
        excess(start[at], (now = await resourcesOf(window))).length === 0;
      // A terminal that was opening as its client left is kept until that client could be back.
      await until('resources to return', hasReturned, 2 * RECONNECT_MS).catch(async () => {
        callers.problems.push(...excess(start[at], now));
        const tabs = await window.run((vscode) => vscode.window.terminals.map(({ name }) => name));
        console.log({ processes: ourProcesses(editor), files: ourFiles(editor), tabs });
      });
      console.log(
        `Window ${at + 1}: ${JSON.stringify(start[at])}\n       to ${JSON.stringify(now)}`,
      );
    }
    await phase('Reloads and kills too', 0.5, [...GENTLE_FAULTS, ...ENDING_FAULTS]);

    for (const window of world.windows) await window.kill();
    await until('our children to end', () => ourProcesses(editor).length === 0);
    await (await editor.open(scratch())).close();
    await until('our files to go', () => ourFiles(editor).length === 0).catch(() =>
      callers.problems.push(...ourFiles(editor)),
    );
    assert.deepEqual(fs.readdirSync(path.join(editor.stateFolder, 'windows')), []);

    callers.checkJournal();
    console.log(world.tally);
    assert.deepEqual(callers.problems, []);
    console.log(`Seed ${seed}: every check held.`);
  } finally {
    await editor.stop();
  }
}

soak().then(
  () => process.exit(0),
  (error) => {
    console.error(error);
    process.exit(1);
  },
);
