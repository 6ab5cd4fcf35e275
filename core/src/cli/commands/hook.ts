import { json } from 'node:stream/consumers';
import { windowsFor } from '../hook/by-window';
import { senderOf } from '../hook/dialects';
import { hookCallOf } from '../hook/event';
import { noteDirectory } from '../hook/note-directory';
import { StateFolder } from '../../state/state-folder';

const DEFAULT_DEADLINE_MS = 7000;
/** Under the timeout that `connect` gives the client. */
const MAX_DEADLINE_MS = 55_000;
/** By then only a client that never closes our input can hold us. */
const LAST_CHANCE_MS = 1000;

/** What an agent runs around its turns and its tools. It never fails: that would block the tool. */
export async function hook(named = 'agent', isPlugin = false): Promise<void> {
  const wanted = Number(process.env.VSMCP_HOOK_TIMEOUT_MS);
  const usual = Math.min(wanted > 0 ? wanted : DEFAULT_DEADLINE_MS, MAX_DEADLINE_MS);
  const exit = (): never => process.exit(0);
  process.on('uncaughtException', exit);
  const reading = setTimeout(exit, usual + LAST_CHANCE_MS);

  const respond = async (): Promise<object | undefined> => {
    const input = await json(process.stdin);
    clearTimeout(reading);
    const client = senderOf(input, named);
    const call = hookCallOf(input, client);
    if (!call) return undefined;
    // An event must count once. A client's own hooks from `connect` go before those that it
    // borrows from another client, and both go before our plugin's.
    const rivals = isPlugin ? [client, named] : client === named ? [] : [client];
    if (rivals.length > 0 && rivals.some((await import('../connect/clients')).hasHooks))
      return undefined;
    await noteDirectory(new StateFolder(), call.event, input);
    const groups = call.isRead ? [] : windowsFor(new StateFolder(), call.event);
    if (groups.length === 0) return undefined;
    // At a stop the check is finished, since there is no later hook to tell the rest.
    const isLast = call.event.moment === 'turn_ends' && !call.event.isRepeat;
    const deadline = isLast ? MAX_DEADLINE_MS : usual;
    const text = await (await import('../hook/send')).send(call, groups, { client, deadline });
    return text ? call.reply(text) : undefined;
  };
  const output = await respond().catch(() => undefined);
  if (output) process.stdout.write(`${asciiJson(output)}\n`, exit);
  else exit();
}

/** PowerShell would pass anything else through the console's code page. */
function asciiJson(value: object): string {
  const escaped = (char: string): string =>
    `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[^ -~]/g, escaped);
}
