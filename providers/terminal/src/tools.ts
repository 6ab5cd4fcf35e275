import type { Call, CallContext, CommandEnd, Tool } from '@vscode-mcp/api';
import { defineTool, inert, within, workingDirectory, type PlannedCall } from '@vscode-mcp/base';
import path from 'node:path';
import { follow, type WaitOptions } from './follow';
import { CreateInput, ReadInput, RunInput, SendInput, TargetInput, WaitInput } from './inputs';
import { keysOf } from './keys';
import type { TerminalRequest } from './launcher';
import { lastLines } from './output/lines';
import { report } from './report';
import type { Run } from './run';
import { planRun, startRun, targetOf } from './run-plan';
import type { Services } from './services';
import type { Terminal } from './terminal';

export function terminalTools(services: Services): Tool[] {
  return [create, list, run, wait, sendText, readOutput, clearBuffer, close].map((tool) =>
    tool(services),
  );
}

const create = ({ pool, launcher }: Services): Tool =>
  defineTool({
    name: 'terminal_create',
    description:
      'Opens a named terminal that the user can watch. Only for a chosen shell, cwd or env, or a long job.',
    effect: 'execute',
    input: CreateInput,
    prepare(input, context) {
      const request = requestOf(input, context);
      const shell = launcher.shellFor(request);
      return {
        summary: `Open a terminal with ${shell.path}`,
        shell: shell.path,
        scope: input.shell === undefined ? 'the default shell' : shell.path,
        cwd: request.cwd,
        ...(input.env && { env: input.env }),
        target: `a new terminal "${input.name_prefix}"`,
        plan: { request, shell },
      };
    },
    async run(input, call, { request, shell }) {
      const terminal = await pool.create(call.client, input.name_prefix, (name) =>
        launcher.open(name, request, shell),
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
      'Runs a command in a visible terminal, where cd and export last. Returns its output and [exit code: N], or the output so far and [STILL RUNNING or [WAITING FOR INPUT: go on with terminal_wait or terminal_send_text.',
    effect: 'execute',
    input: RunInput,
    prepare: (input, context) => planRun(services, input, context),
    async run(input, call, plan) {
      const { terminal, started } = await startRun(services, plan, call);
      const { terminalRunTimeoutMs, shellStartBindMs } = services.settings();
      const patience = input.wait
        ? { timeoutMs: input.timeout_ms ?? terminalRunTimeoutMs }
        : { timeoutMs: shellStartBindMs, startOnly: true };
      try {
        return await followAndReport(services, terminal, started, patience, call);
      } finally {
        if (!started.isReported) call.reportRunning(endOf(started));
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
    prepare({ terminal_name: name }, { client }) {
      const isOwed = ({ awaited }: Terminal): unknown => awaited && !awaited.isReported;
      return planFor('Wait for its command', services.pool.find(client, name, isOwed));
    },
    run({ timeout_ms, until }, call, terminal) {
      const { awaited } = services.pool.use(call.client, terminal);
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
    async prepare({ text, terminal_name: name, add_newline }, { client }) {
      const terminal = pool.stillOpen(pool.find(client, name, ({ active }) => active));
      await terminal.catchUpWithPerson();
      terminal.assertNoPersonsLine();
      const { shell, cwd } = terminal;
      const active = terminal.checkBusy();
      const keys = keysOf(text, add_newline);
      const reader = active ? 'the program that is running' : 'the shell';
      return {
        ...planFor(
          `Type into ${reader}${keys.endsWith('\r') ? ', and press Enter' : ''}`,
          terminal,
        ),
        stdin: text,
        shell: shell.path,
        cwd,
        plan: { terminal, keys, active },
      };
    },
    async run(_input, call, { terminal, keys, active }) {
      const { client, signal } = call;
      assertRuns(pool.stillOpen(terminal), active, 'Nothing was sent');
      // Keys sent before the shell has started the command would go to the shell.
      if (terminal.active && !terminal.isStarting) {
        await within(terminal.active.started, settings().shellStartBindMs, signal);
      }
      await terminal.catchUpWithPerson();
      pool.stillOpen(terminal).assertNoPersonsLine();
      pool.use(client, terminal).type(keys);
      if (!active && terminal.active) call.reportRunning(endOf(terminal.active));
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
    prepare: ({ terminal_name: name }, { client }) =>
      planFor('Read its output', pool.find(client, name)),
    async run({ lines = Infinity, offset }, { client }, terminal) {
      pool.use(client, terminal);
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
    effect: 'write',
    input: TargetInput,
    prepare: ({ terminal_name: name }, { client }) =>
      planFor('Empty the output that agents can read', pool.find(client, name)),
    run(_input, { client }, terminal) {
      pool.use(client, terminal).transcript.clear();
      return `Cleared the buffer of terminal "${terminal.name}".`;
    },
  });

const close = ({ pool }: Services): Tool =>
  defineTool({
    name: 'terminal_close',
    description: 'Closes a terminal, and ends all that runs in it.',
    effect: 'execute',
    input: TargetInput,
    prepare({ terminal_name: name }, { client }) {
      const terminal = pool.find(client, name);
      const active = terminal.checkBusy();
      const summary = active || terminal.hasJobs ? 'Close it, and end what runs in it' : 'Close it';
      return { ...planFor(summary, terminal), plan: { terminal, active } };
    },
    async run(_input, _call, { terminal, active }) {
      if (terminal.active) assertRuns(terminal, active, 'It was not closed');
      await terminal.catchUpWithPerson();
      if (!terminal.isClosed && terminal.hasPersonsLine()) {
        pool.handOver(terminal);
        return `Closed terminal "${terminal.name}" to agents. Its tab stays, as the user is typing in it.`;
      }
      pool.remove(terminal);
      return `Closed terminal "${terminal.name}".`;
    },
  });

function planFor(summary: string, terminal: Terminal): PlannedCall<Terminal> {
  return { summary, target: targetOf(terminal), plan: terminal };
}

/** An answer that was allowed for a program must not reach the shell, which would run it. */
function assertRuns({ name, active }: Terminal, planned: Run | undefined, outcome: string): void {
  if (active === planned) return;
  const change = active ? `has started ${inert(active.command)}` : 'has finished its command';
  throw new Error(
    `${outcome}: terminal "${name}" ${change} since you asked. Look at it with terminal_wait first.`,
  );
}

async function followAndReport(
  { settings, launcher }: Services,
  terminal: Terminal,
  followed: Run,
  patience: WaitOptions,
  call: Call,
): Promise<string> {
  const pause = await follow(terminal, followed, patience, call);
  // A slow start-up file may only now have left the shell.
  if (pause) await launcher.assertOwnShell(terminal);
  const { ending } = followed;
  if (ending && ending.kind !== 'not-run') call.reportExit(ending.code ?? null);
  const limits = { bytes: call.maxOutputBytes, lines: settings().outputBufferLines };
  return report(terminal, followed, pause, patience, limits);
}

async function endOf(run: Run): Promise<CommandEnd> {
  await run.ended;
  const ending = run.ending!;
  if (ending.kind === 'not-run') throw new Error(`The command was not run: ${ending.reason}`);
  return { code: ending.code ?? null, output: run.tail };
}

/** @throws If the name, the directory or a variable cannot be used. */
function requestOf(input: CreateInput, context: CallContext): TerminalRequest {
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
  const idle = terminal.hasPersonsLine() ? 'the user is typing in it' : 'idle';
  const state = active ? `running: ${inert(active.command)}` : isStarting ? 'starting' : idle;
  return `${name} [${engine.integrated ? '' : 'no '}shell-integration] ${state}`;
}
