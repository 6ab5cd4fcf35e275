// Where a command will run is settled before the person is asked, and holds afterwards.
import type { Call, CallContext } from '@vscode-mcp/api';
import { checkoutOf, workingDirectory, type PlannedCall } from '@vscode-mcp/base';
import { existsSync } from 'node:fs';
import type { RunInput } from './inputs';
import type { Run } from './run';
import type { Services } from './services';
import type { Shell } from './shells/find-shell';
import type { Terminal } from './terminal';

export interface RunPlan {
  readonly command: string;
  readonly shell: Shell;
  readonly cwd: string;
  /** Without it, any terminal of the agent's own will do that has this shell and directory. */
  readonly named?: Terminal;
}

/** The checkout that the agent worked in when it last used each unnamed terminal. Its `cd` lasts only there. */
const checkouts = new WeakMap<Terminal, string | undefined>();

function checkoutRootOf({ projectFolders: [folder] }: CallContext): string | undefined {
  return folder && checkoutOf(folder)?.root;
}

export async function planRun(
  { pool, launcher, settings }: Services,
  { command, terminal_name: name }: RunInput,
  context: CallContext,
): Promise<PlannedCall<RunPlan>> {
  if (command.includes('\0')) throw new Error('A command cannot hold a NUL character.');
  const planned = (plan: RunPlan, target: string): PlannedCall<RunPlan> => {
    return { command, shell: plan.shell.path, cwd: plan.cwd, target, plan };
  };
  if (name !== undefined) {
    const named = pool.stillOpen(pool.find(context.client, name));
    await named.settle();
    await named.catchUpWithPerson();
    named.assertFree();
    return planned({ command, shell: named.shell, cwd: named.cwd, named }, targetOf(named));
  }
  const own = checkoutRootOf(context);
  const { free, cwd: last } = await pool.nextUnnamed(
    context.client,
    settings().terminalEngine,
    (terminal) => checkouts.get(terminal) === own,
  );
  const target = "a terminal of the agent's own";
  if (free) return planned({ command, shell: free.shell, cwd: free.cwd }, target);
  const cwd = last && existsSync(last) ? last : workingDirectory(context);
  return planned({ command, shell: launcher.shellFor({ cwd }), cwd }, target);
}

export async function startRun(
  { pool, launcher, settings }: Services,
  { command, shell, cwd, named }: RunPlan,
  call: Call,
): Promise<{ terminal: Terminal; started: Run }> {
  const start = (terminal: Terminal): { terminal: Terminal; started: Run } => {
    if (call.signal.reason === 'cancelled') throw new Error('Cancelled before it started.');
    return { terminal, started: terminal.start(command, call.maxOutputBytes) };
  };
  if (!named) {
    const choice = {
      suits: (terminal: Terminal) => terminal.shell.path === shell.path && terminal.cwd === cwd,
      open: (name: string) => launcher.open(name, { cwd }, shell),
    };
    return pool.withUnnamed(call.client, settings().terminalEngine, choice, (terminal) => {
      checkouts.set(terminal, checkoutRootOf(call));
      return start(terminal);
    });
  }
  await named.catchUpWithPerson();
  if (pool.stillOpen(named).cwd !== cwd) {
    throw new Error(
      `The command was not run: terminal "${named.name}" has moved from ${cwd} to ${named.cwd} since you asked. Call again to run it there.`,
    );
  }
  const result = start(named);
  pool.use(call.client, named);
  return result;
}

export function targetOf({ name }: Terminal): string {
  return `terminal "${name}"`;
}
