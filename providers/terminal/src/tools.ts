import type { Call, CallContext, Tool } from '@vscode-mcp/api';
import { defineTool, inert, within, workingDirectory } from '@vscode-mcp/kit';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { follow, type Patience } from './follow';
import { CreateInput, ReadInput, RunInput, SendInput, TargetInput, WaitInput } from './inputs';
import { keysOf } from './keys';
import type { Launcher, Request } from './launcher';
import { lastLines } from './output/lines';
import type { Pool } from './pool';
import { report } from './report';
import type { Run } from './run';
import type { Settings } from './settings';
import type { Terminal } from './terminal';

export interface Services {
  readonly pool: Pool;
  readonly launcher: Launcher;
  readonly settings: () => Settings;
}

export function terminalTools(services: Services): Tool[] {
  return [create, list, run, wait, sendText, readOutput, clearBuffer, close].map((tool) =>
    tool(services),
  );
}

const create = ({ pool, launcher }: Services): Tool =>
  defineTool({
    name: 'terminal_create',
    description:
      'Opens a named terminal that the user can watch. Needed only for a chosen shell, cwd or env, or to keep a long job apart.',
    effect: 'execute',
    input: CreateInput,
    prepare(input, context) {
      launcher.shellFor(requestOf(input, context));
      return {};
    },
    async run(input, call) {
      const request = requestOf(input, call);
      const terminal = await pool.create(call.client, input.name_prefix, (name) =>
        launcher.open(name, request),
      );
      const created = `Created terminal "${terminal.name}"`;
      if (!terminal.isStarting) return created;
      const screen = lastLines(terminal.transcript.read(), 10);
      return `${created}\nIts shell has not reached a prompt yet, so a command will wait for that.${screen && ` It shows:\n${screen}`}`;
    },
  });

const list = ({ pool }: Services): Tool =>
  defineTool({
    name: 'terminal_list',
    description: 'Lists the terminals made by these tools, each with its engine and what it runs.',
    effect: 'read',
    run: () => pool.list().map(describe).join('\n') || 'No terminals. terminal_run opens one.',
  });

const run = (services: Services): Tool =>
  defineTool({
    name: 'terminal_run',
    description:
      'Runs a command in a visible terminal, where cd and export last. Returns its output and [exit code: N], or the output so far and [STILL RUNNING or [WAITING FOR INPUT: go on with terminal_wait or terminal_send_text. A busy terminal refuses.',
    effect: 'execute',
    input: RunInput,
    prepare({ command, terminal_name: name }, { client }) {
      if (command.includes('\0')) throw new Error('A command cannot hold a NUL character.');
      if (name !== undefined) services.pool.findOpen(client, name);
      return { summary: name === undefined ? command : `${command}\n\nIn terminal: ${name}` };
    },
    async run(input, call) {
      const { terminal, started } = await startRun(services, input, call);
      const { terminalRunTimeoutMs, shellStartBindMs } = services.settings();
      const patience = input.wait
        ? { timeoutMs: input.timeout_ms ?? terminalRunTimeoutMs }
        : { timeoutMs: shellStartBindMs, startOnly: true };
      try {
        return await followAndReport(services, terminal, started, patience, call);
      } finally {
        if (call.signal.reason === 'cancelled') terminal.interrupt(started);
      }
    },
  });

const wait = (services: Services): Tool =>
  defineTool({
    name: 'terminal_wait',
    description:
      "Waits for a terminal's command. Returns the output not yet delivered, then the status, as terminal_run does.",
    effect: 'read',
    input: WaitInput,
    run({ terminal_name: name, timeout_ms, until }, call) {
      const isOwed = ({ awaited }: Terminal): unknown => awaited && !awaited.isReported;
      const terminal = services.pool.find(call.client, name, isOwed);
      const { awaited } = terminal;
      if (!awaited) return `No command has run in terminal "${terminal.name}".`;
      const timeoutMs = timeout_ms ?? services.settings().terminalWaitTimeoutMs;
      return followAndReport(services, terminal, awaited, { timeoutMs, until }, call);
    },
  });

const sendText = ({ pool, settings }: Services): Tool =>
  defineTool({
    name: 'terminal_send_text',
    description:
      'Types into a terminal, to answer a prompt, drive a program or interrupt it. See the effect with terminal_wait.',
    effect: 'execute',
    input: SendInput,
    async run({ text, terminal_name: name, add_newline }, { client, signal }) {
      const terminal = pool.findOpen(client, name, ({ active }) => active);
      // Keys sent before the shell has started the command would go to the shell.
      if (terminal.active && !terminal.isStarting) {
        await within(terminal.active.started, settings().shellStartBindMs, signal);
      }
      terminal.type(keysOf(text, add_newline));
      return `Sent to terminal "${terminal.name}".`;
    },
  });

const readOutput = ({ pool }: Services): Tool =>
  defineTool({
    name: 'terminal_read_output',
    description:
      "Reads a terminal's buffer (its last 2000 lines by default), delivered or not, without waiting.",
    effect: 'read',
    input: ReadInput,
    async run({ terminal_name: name, lines = Infinity, offset }, { client }) {
      const terminal = pool.find(client, name);
      if (terminal.active?.phase === 'running') await terminal.engine.catchUp?.('now');
      const all = terminal.transcript.read();
      const text = lastLines(all.slice(0, all.length - lastLines(all, offset).length), lines);
      if (text) return text.replace(/\n$/, '');
      return all ? `[the buffer has no more than ${offset} lines]` : '[no output]';
    },
  });

const clearBuffer = ({ pool }: Services): Tool =>
  defineTool({
    name: 'terminal_clear_buffer',
    description: 'Empties the buffer that terminal_read_output reads. A running command goes on.',
    effect: 'show',
    input: TargetInput,
    run({ terminal_name: name }, { client }) {
      const terminal = pool.find(client, name);
      terminal.transcript.clear();
      return `Cleared the buffer of terminal "${terminal.name}".`;
    },
  });

const close = ({ pool }: Services): Tool =>
  defineTool({
    name: 'terminal_close',
    description: 'Closes a terminal, and ends all that runs in it.',
    effect: 'execute',
    input: TargetInput,
    run({ terminal_name: name }, { client }) {
      const terminal = pool.find(client, name);
      pool.remove(terminal);
      return `Closed terminal "${terminal.name}".`;
    },
  });

async function startRun(
  { pool, launcher, settings }: Services,
  { command, terminal_name: name }: RunInput,
  call: Call,
): Promise<{ terminal: Terminal; started: Run }> {
  const start = (terminal: Terminal): { terminal: Terminal; started: Run } => {
    if (call.signal.reason === 'cancelled') throw new Error('Cancelled before it started.');
    return { terminal, started: terminal.start(command, call.maxOutputBytes) };
  };
  if (name !== undefined) {
    const terminal = pool.findOpen(call.client, name);
    await terminal.settle();
    return start(terminal);
  }
  const open = (newName: string, lastCwd?: string): Promise<Terminal> =>
    launcher.open(newName, {
      cwd: lastCwd && existsSync(lastCwd) ? lastCwd : workingDirectory(call),
    });
  return pool.withUnnamed(call.client, settings().terminalEngine, open, start);
}

async function followAndReport(
  { settings }: Services,
  terminal: Terminal,
  followed: Run,
  patience: Patience,
  call: Call,
): Promise<string> {
  const pause = await follow(terminal, followed, patience, call);
  const limits = { bytes: call.maxOutputBytes, lines: settings().outputBufferLines };
  return report(terminal, followed, pause, patience, limits);
}

/** @throws If the name, the directory or a variable cannot be used. */
function requestOf(input: CreateInput, context: CallContext): Request {
  const { name_prefix, cwd, shell, env = {}, engine } = input;
  if (/[\p{Cc}"]/u.test(name_prefix)) {
    throw new Error('name_prefix cannot hold a double quote or a control character.');
  }
  for (const [name, value] of Object.entries(env)) {
    if (!/^[^=\0]+$/.test(name) || value.includes('\0')) {
      throw new Error(`env: "${inert(name)}" must have a name with no "=", and hold no NUL.`);
    }
  }
  const isRelative = shell !== undefined && /[\\/]/.test(shell) && !path.isAbsolute(shell);
  return {
    cwd: workingDirectory(context, cwd),
    shell: isRelative ? context.resolvePath(shell) : shell,
    env,
    engine,
  };
}

function describe(terminal: Terminal): string {
  const { name, engine, isStarting } = terminal;
  const active = terminal.checkBusy();
  const state = active ? `running: ${inert(active.command)}` : isStarting ? 'starting' : 'idle';
  return `${name} [${engine.integrated ? '' : 'no '}shell-integration] ${state}`;
}
