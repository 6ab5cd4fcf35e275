import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { Agent } from '../rig/agent';
import { cliPath } from '../rig/cli';
import { Editor } from '../rig/editor';
import { Site } from '../rig/site';
import { root, scratch, until } from '../rig/support';
import { connectBareServer } from './baseline';
import { compare, percentile, reportValue, timed } from './measure';
import { provideNoops } from './probes';

export default async function () {
  const editor = await Editor.start({ extensions: ['execute'] });
  try {
    const [hub, satellite] = [await editor.open(scratch()), await editor.open(scratch())];
    await provideNoops(satellite);
    const agent = await editor.doors.hubAgent();
    const noop = () => agent.text('noop', { session_id: satellite.record.sessionId });
    const bare = await connectBareServer(hub, () => ({ noop: () => 'xx' }));
    await compare({
      name: 'No-op through the hub and a satellite, against a bare SDK server',
      window: hub,
      target: 1.3,
      ours: noop,
      baseline: () => bare.call('noop'),
      rounds: 1000,
      warmup: 500,
    });
    await bare.close();
    await bridgeCall(editor, satellite);
    await bridgeStart(editor, satellite);
    await commandLineCall(editor, satellite);

    const value = await timed(async () => {
      process.kill(hub.pid, 'SIGKILL');
      await until('the next hub', () => noop().catch(() => false));
    });
    reportValue({
      name: "Failover in the editor, from SIGKILL to the client's next answer",
      value,
      unit: 'ms',
      limit: 1000,
    });
  } finally {
    await editor.stop();
  }
  await manyWindows();
}

async function bridgeCall(editor, window) {
  const bridge = await editor.doors.bridge({ cwd: window.folder });
  const bare = await connectBareServer(window, () => ({ noop: () => 'xx' }));
  await compare({
    name: 'No-op through the bridge, against a bare SDK server',
    window,
    target: 1,
    ours: () => bridge.text('noop'),
    baseline: () => bare.text('noop'),
    rounds: 1000,
    warmup: 500,
  });
  await Promise.all([bridge.close(), bare.close()]);
}

async function bridgeStart(editor, window) {
  const { tools } = await (await window.connect()).client.listTools();
  const args = [
    path.join(root, 'test/fixtures/bare-stdio-server.js'),
    path.join(scratch({ 'tools.json': JSON.stringify(tools) }), 'tools.json'),
  ];
  const firstList = (start) => async () => {
    let agent;
    const ms = await timed(async () => (agent = await start()).toolNames());
    await agent.close();
    return ms;
  };
  await compare({
    name: 'Bridge, from spawn to its tool list, against a bare SDK stdio server',
    window,
    target: 1,
    ours: firstList(() => editor.doors.bridge({ cwd: window.folder })),
    baseline: firstList(() =>
      Agent.over(new StdioClientTransport({ command: process.execPath, args })),
    ),
    selfTimed: true,
    rounds: 30,
    warmup: 3,
  });
}

async function commandLineCall(editor, window) {
  const options = { cwd: window.folder, env: { VSMCP_HOME: editor.doors.stateFolder } };
  const run = (...args) => promisify(execFile)(process.execPath, args, options);
  await compare({
    name: '`vscode-mcp call` of a no-op, from start to exit, against a bare start of Node',
    target: 3.5,
    ours: async () => assert.equal((await run(cliPath, 'call', 'noop')).stdout, 'xx\n'),
    baseline: () => run('-e', ''),
    rounds: 50,
    warmup: 5,
  });
}

/** Fifty editors do not fit on one machine, so these windows are the core in bare processes. */
async function manyWindows() {
  const sites = [];
  try {
    const [two, five, fifty] = [
      await openSite(sites, 2),
      await openSite(sites, 5),
      await openSite(sites, 50),
    ];
    await compare({
      name: 'No-op through a hub with 50 windows, against 2',
      target: 1.2,
      ours: fifty.call,
      baseline: two.call,
      rounds: 1000,
      warmup: 500,
    });
    await compare({
      name: '`tools/list` over 50 windows, against 5',
      target: 11,
      ours: fifty.list,
      baseline: five.list,
    });

    const samples = [];
    for (let round = 0; round < 5; round++) {
      const hub = await until('a hub', () => fifty.windows.find(({ role }) => role === 'hub'));
      fifty.windows.splice(fifty.windows.indexOf(hub), 1);
      samples.push(
        await timed(() =>
          hub.end().then(() => until('the next hub', () => fifty.call().catch(() => false))),
        ),
      );
    }
    reportValue({
      name: 'Failover among 50 windows',
      value: percentile(samples, 0.5),
      unit: 'ms',
      limit: 1000,
    });
  } finally {
    for (const site of sites) await site.dispose();
  }
}

async function openSite(sites, count) {
  const site = await Site.create();
  sites.push(site);
  const first = await site.spawn().joined();
  const windows = [
    first,
    ...(await Promise.all(Array.from({ length: count - 1 }, () => site.spawn().joined()))),
  ];
  const agent = await site.hubAgent();
  return {
    windows,
    call: () => agent.text('where', { session_id: windows.at(-1).id }),
    list: () => agent.toolNames(),
  };
}
