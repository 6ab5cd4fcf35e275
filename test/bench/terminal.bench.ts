import assert from 'node:assert/strict';
import { ok, Tab } from '../editor/terminal/shells';
import { Editor } from '../rig/editor';
import { scratch, until } from '../rig/support';
import { connectBareServer } from './baseline';
import { compare, percentile, reportValue, timed } from './measure';
import { underLoad } from './probes';

/** The editor reads all of it on the shell engine, which takes minutes on a busy machine. */
const FLOOD_MB = Number(process.env.FLOOD_MB ?? 200);
const FLOOD = `yes ${'x'.repeat(99)} | head -c ${FLOOD_MB * 1e6}; echo last`;

export default async function terminalBench() {
  const settings = { 'vscode-mcp.terminalCreateWarmupMs': 30_000 };
  const editor = await Editor.start({ extensions: ['terminal'], settings });
  try {
    const window = await editor.open(scratch());
    const agent = await window.connect();
    const tabs = {
      shell: await Tab.open(agent, { engine: 'shell' }),
      pty: await Tab.open(agent, { engine: 'pty' }),
    };
    const bare = await connectRawTerminal(window);
    // The editor draws only the tab in front, so the shell engine's is hidden as the baseline's is.
    await bringToFront(window, tabs.pty.name);
    for (const [engine, target] of [
      ['shell', 1.3],
      ['pty', 0.3],
    ]) {
      await compare({
        name: `\`terminal_run\` of \`echo\`, ${engine} engine`,
        window,
        target,
        rounds: 100,
        ours: async () => assert.equal(await tabs[engine].run('echo hi'), ok('hi\n')),
        baseline: () => bare.text('echo'),
      });
    }
    for (const engine of ['pty', 'shell']) await flood(window, tabs[engine], engine);
  } finally {
    await editor.stop();
  }
}

async function bringToFront(window, name) {
  await window.run(
    (vscode, name) => vscode.window.terminals.find((tab) => tab.name === name).show(true),
    name,
  );
  await until('its tab to be in front', () =>
    window.run((vscode, name) => vscode.window.activeTerminal?.name === name, name),
  );
}

/** A tool that does the least: `executeCommand`, its output, and its end event. */
async function connectRawTerminal(window) {
  await window.run(async (vscode, _arg, { state }) => {
    state.terminal = vscode.window.createTerminal('baseline');
    await new Promise((resolve) => {
      vscode.window.onDidChangeTerminalShellIntegration(
        ({ terminal, shellIntegration }) =>
          terminal === state.terminal && shellIntegration.cwd && resolve(0),
      );
    });
  });
  return connectBareServer(window, (vscode, _arg, { state }) => ({
    async echo() {
      const execution = state.terminal.shellIntegration.executeCommand('echo hi');
      const ended = new Promise((resolve) => {
        const listener = vscode.window.onDidEndTerminalShellExecution(({ terminal }) => {
          if (terminal === state.terminal) resolve(listener.dispose());
        });
      });
      let output = '';
      for await (const data of execution.read()) output += data;
      await ended;
      return output;
    },
  }));
}

async function flood(window, tab, engine) {
  const name = `${FLOOD_MB} MB of output, ${engine} engine`;
  const delays = [];
  await underLoad(window, { name, memoryLimitMb: 150 }, async () => {
    let result;
    const running = tab.run(FLOOD, { timeout_ms: 900_000 }, { timeout: 900_000 }).then(
      (text) => (result = text),
      (error) => (result = String(error)),
    );
    while (result === undefined) {
      delays.push(await timed(() => tab.agent.text('terminal_list')));
      await Promise.race([running, new Promise((resolve) => setTimeout(resolve, 50))]);
    }
    assert.match(result, /^x{99}\n[^]*output truncated[^]*\nlast\n\[exit code: 0\]$/);
  });
  reportValue({
    name: `${name}: another call, p95`,
    value: percentile(delays, 0.95),
    unit: 'ms',
    limit: 100,
  });
}
