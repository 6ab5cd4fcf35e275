import { Agent } from '../rig/agent';
import { Editor } from '../rig/editor';
import { scratch } from '../rig/support';
import { connectBareServer } from './baseline';
import { compare, ourLongestHold, reportHolds } from './measure';
import { provideNoops, underLoad } from './probes';

const times = (count, make) => Promise.all(Array.from({ length: count }, make));

export default async function () {
  const others = Array.from({ length: 97 }, (_, n) => [
    `tool${n} run`,
    ['allow', 'ask', 'deny'][n % 3],
  ]);
  const rules = { ...Object.fromEntries(others), echo: 'allow', yes: 'allow', head: 'allow' };
  const editor = await Editor.start({
    extensions: ['execute'],
    settings: { 'vscode-mcp.approvalMode': 'ask', 'vscode-mcp.commandRules': rules },
  });
  try {
    const window = await editor.open(scratch());
    const agent = await window.connect();
    await calls(window, agent);
    await execute(window, agent);
    await window.configure({ 'vscode-mcp.approvalMode': 'auto' });
    await lists(window, agent);
    await largest(window, agent);
  } finally {
    await editor.stop();
  }
}

async function calls(window, agent) {
  await provideNoops(window);
  const bare = await connectBareServer(window, () => ({ noop: () => 'xx' }));
  await compare({
    name: "No-op at a window's endpoint, with 100 rules and the record, against a bare SDK server",
    window,
    target: 1,
    ours: () => agent.call('noop'),
    baseline: () => bare.call('noop'),
    rounds: 1000,
    warmup: 500,
  });

  const port = await window.run((_vscode, _, { require }) =>
    require('../../bare-stateless-server').listen(),
  );
  const stateless = await window.connect({ isStateless: true });
  const bareStateless = await Agent.connect({ port, isStateless: true });
  await compare({
    name: 'The same in revision 2026-07-28, against a bare server of the second SDK',
    window,
    target: 1,
    ours: () => stateless.call('noop'),
    baseline: () => bareStateless.call('noop'),
    rounds: 1000,
    warmup: 500,
  });
  await bareStateless.close();

  const burst = (agents) => () =>
    Promise.all(
      agents.map(async (each) => {
        for (let n = 0; n < 10; n++) await each.call('noop');
      }),
    );
  const ours = burst(await times(32, () => window.connect()));
  const bareClients = await times(32, () => Agent.connect({ port: bare.port }));
  await compare({
    name: '320 calls from 32 clients at once, against a bare SDK server',
    window,
    target: 1,
    ours,
    baseline: burst(bareClients),
    rounds: 20,
    warmup: 3,
  });
  await Promise.all([bare, ...bareClients].map((each) => each.close()));

  await compare({
    name: 'A result of 5 MB, against 0.5 MB',
    window,
    target: 11,
    ours: () => agent.call('noop', { size: 5e6 }),
    baseline: () => agent.call('noop', { size: 5e5 }),
    rounds: 50,
  });
}

async function execute(window, agent) {
  const bare = await connectBareServer(
    window,
    (_vscode, cwd, { require }) => ({
      execute: ({ command, drain }) =>
        new Promise((resolve) => {
          const child = require('node:child_process').spawn(process.env.SHELL, ['-c', command], {
            cwd,
            stdio: ['ignore', 'pipe', 'pipe'],
          });
          let output = '';
          for (const stream of [child.stdout, child.stderr])
            stream.on('data', (chunk) => drain || (output += chunk));
          child.on('close', (code) => resolve(`${output}[exit code: ${code}]`));
        }),
    }),
    window.folder,
  );
  const run =
    (client, command, more = {}) =>
    () =>
      client.text('execute', { command, ...more });
  await compare({
    name: '`execute` of `echo`, allowed by one of 100 rules, against the same spawn behind a bare SDK server',
    window,
    target: 1.05,
    ours: run(agent, 'echo hi'),
    baseline: run(bare, 'echo hi'),
    rounds: 400,
    warmup: 100,
  });

  const print = (bytes) => `yes | head -c ${bytes}`;
  // Before the baseline has grown the heap.
  await underLoad(
    window,
    { name: '`execute` printing 1 GB', memoryLimitMb: 50 },
    run(agent, print(1e9)),
  );
  const few = { rounds: 5, warmup: 1, ours: run(agent, print(1e9)) };
  await compare({
    ...few,
    name: '`execute` printing 1 GB, against draining the pipe',
    window,
    target: 1.5,
    baseline: run(bare, print(1e9), { drain: true }),
  });
  await compare({
    ...few,
    name: '`execute` printing 1 GB, against 100 MB',
    target: 11,
    baseline: run(agent, print(1e8)),
  });
  await bare.close();
}

async function lists(window, agent) {
  await provideNoops(window, 1000);
  let tools;
  await underLoad(
    window,
    { name: 'The first list of 1,000 tools' },
    async () => ({ tools } = await agent.client.listTools()),
  );
  const port = await window.run(
    (_vscode, tools, { require }) => require('../../bare-server').listen({}, tools),
    tools,
  );
  const bare = await Agent.connect({ port });
  await compare({
    name: '`tools/list` with 1,000 tools, against a bare SDK server',
    window,
    target: 1.15,
    ours: () => agent.client.listTools(),
    baseline: () => bare.client.listTools(),
    rounds: 100,
  });
  await bare.close();

  const registerAndList = (count) => async () => {
    await provideNoops(window, count);
    await agent.client.listTools();
  };
  await compare({
    name: 'Registering and listing 1,000 tools, against 100',
    window,
    target: 11,
    ours: registerAndList(1000),
    baseline: registerAndList(100),
    rounds: 20,
    warmup: 3,
  });
}

/** JSON is read and written in one piece, so these show what the largest messages cost. */
async function largest(window, agent) {
  for (const [name, input] of Object.entries({
    'A request of 30 MB': { command: 'wc -c', stdin: `${'x'.repeat(99)}\n`.repeat(300_000) },
    'A result of 8 MB': {
      command: `yes ${'x'.repeat(99)} | head -c 8000000`,
      max_output_bytes: 8e6,
    },
  })) {
    const holds = [];
    for (let round = 0; round < 5; round++)
      holds.push(await ourLongestHold(window, () => agent.text('execute', input)));
    reportHolds(name, holds, { hasLimit: false });
  }
}
