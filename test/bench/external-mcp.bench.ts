import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Desk } from '../editor/external-mcp/desk';
import { fixture, Marker, reference } from '../fixtures/external-mcp/servers';
import { Agent } from '../rig/agent';
import { until } from '../rig/support';
import { compare, ourLongestHold, reportHolds, reportValue, START_HOLD_MS, timed } from './measure';

const SERVERS = 20;
const TOOLS = 1000;
/** A window that has just opened is busy with its own start. */
const SETTLE_MS = 3000;

const connect = (entry) => Agent.over(new StdioClientTransport({ ...entry, stderr: 'ignore' }));

export default async function () {
  const desk = new Desk();
  try {
    await desk.open({ settings: { 'vscode-mcp.maxListedExternalTools': TOOLS } });
    await forwardedCall(desk);
    await startOfManyServers(desk);
    await firstListBesideHungServer(desk);
  } finally {
    await desk.editor?.stop();
  }
}

async function forwardedCall(desk) {
  await desk.window.run((vscode, _arg, { context }) => {
    const noop = {
      name: 'noop',
      description: 'Does nothing.',
      effect: 'read',
      inputSchema: { type: 'object', properties: { message: { type: 'string' } } },
      run: () => ({ content: [{ type: 'text', text: 'Echo: hi' }] }),
    };
    const api = vscode.extensions.getExtension('vscode-mcp.host').exports.getAPI(1);
    api.registerProvider(context.extension, { id: 'b', label: 'B', provideTools: () => [noop] });
  });
  const entry = reference('everything', 'stdio');
  await desk.useServers({ e: entry });
  await desk.listed('mcp__e__echo');
  const direct = await connect(entry);
  const cost = (agent, name) => timed(() => agent.text(name, { message: 'hi' }));
  await compare({
    name: 'What a forwarded call adds to a no-op, against a direct call',
    window: desk.window,
    target: 1.5,
    ours: async () => (await cost(desk.agent, 'mcp__e__echo')) - (await cost(desk.agent, 'noop')),
    baseline: () => cost(direct, 'echo'),
    selfTimed: true,
    rounds: 600,
    warmup: 100,
  });
  await direct.close();
}

/** Both start beside a new window each time, so ours includes loading the provider's code. */
async function startOfManyServers(desk) {
  const marker = new Marker();
  const entry = marker.entry(`tools=${TOOLS / SERVERS}`);
  const entries = Array(SERVERS).fill(entry);
  await desk.useServers({ ...entries });
  await marker.started(SERVERS);

  async function listAll() {
    const { agent } = desk;
    const changes = () => agent.received('notifications/tools/list_changed').length;
    for (;;) {
      const seen = changes();
      const names = await agent.toolNames();
      if (names.filter((name) => name.startsWith('mcp__')).length === TOOLS) return;
      await until('more tools', () => changes() > seen);
    }
  }

  async function newWindow() {
    const starts = marker.starts.length;
    await desk.reload();
    await marker.allEnded();
    await sleep(SETTLE_MS);
    assert.equal(marker.starts.length, starts);
  }

  const name = `${SERVERS} servers with ${TOOLS.toLocaleString('en')} tools`;
  await compare({
    name: `${name}, from the first request to the whole list`,
    target: 1.6,
    ours: () => newWindow().then(() => timed(listAll)),
    async baseline() {
      await newWindow();
      const agents = [];
      const start = async () => {
        const agent = await connect(entry);
        agents.push(agent);
        await agent.toolNames();
      };
      const ms = await timed(() => Promise.all(entries.map(start)));
      await Promise.all(agents.map((agent) => agent.close()));
      return ms;
    },
    selfTimed: true,
    rounds: 7,
    warmup: 0,
  });
  const holds = [];
  for (let round = 0; round < 3; round++) {
    await newWindow();
    holds.push(await ourLongestHold(desk.window, listAll));
  }
  reportHolds(`The start of ${name}`, holds, { limit: START_HOLD_MS });
}

async function firstListBesideHungServer(desk) {
  await desk.useServers({ hung: fixture('never-answer'), good: fixture() });
  await desk.reload();
  await sleep(SETTLE_MS);
  const value = await timed(() => desk.agent.toolNames());
  reportValue({
    name: 'The first tool list, beside a hung server',
    value,
    unit: 'ms',
    limit: 2000,
  });
}
