import { json } from 'node:stream/consumers';
import { byWindow } from '../hook/by-window';
import { editOf } from '../hook/edit';
import { StateFolder } from '../../state/state-folder';

const DEFAULT_DEADLINE_MS = 7000;
/** Under the timeout that `connect` gives the client. */
const MAX_DEADLINE_MS = 55_000;
/** By then only a client that never closes our input can hold us. */
const LAST_CHANCE_MS = 1000;

/** What an agent runs before and after each of its own edits. It never fails: that would block the edit. */
export async function hook(client = 'agent'): Promise<void> {
  const wanted = Number(process.env.VSMCP_HOOK_TIMEOUT_MS);
  const deadline = Math.min(wanted > 0 ? wanted : DEFAULT_DEADLINE_MS, MAX_DEADLINE_MS);
  const exit = (): never => process.exit(0);
  process.on('uncaughtException', exit);
  setTimeout(exit, deadline + LAST_CHANCE_MS);

  const output = await respond(client, deadline).catch(() => undefined);
  if (output) process.stdout.write(`${JSON.stringify(output)}\n`, exit);
  else exit();
}

async function respond(client: string, deadline: number): Promise<object | undefined> {
  const edit = editOf(await json(process.stdin));
  if (!edit) return undefined;
  const groups = byWindow(new StateFolder(), edit.files);
  if (groups.length === 0) return undefined;

  const { checkEdit } = await import('../hook/check-edit');
  const additionalContext = await checkEdit(edit, groups, { client, deadline });
  if (!additionalContext) return undefined;
  return { hookSpecificOutput: { hookEventName: edit.event, additionalContext } };
}
