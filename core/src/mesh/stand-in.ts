// WSL shares loopback with Windows, as two users of a machine do, but not the state folder. Where
// another folder's hub holds the port, ours stands in on one of the next, and its record says so.
import { setTimeout as sleep } from 'node:timers/promises';
import { dial, DialError, type DialFailure } from './link/dial';
import { hubRecords } from '../state/hub-records';
import type { StateFolder } from '../state/state-folder';
import type { Hub } from './hub';
import { RELOAD_MS } from './roster';

const SPARE_PORTS = 5;
const FIRST_LOOK_MS = 10;
const LAST_LOOK_MS = 3000;

export function standInPort(state: StateFolder, wanted: number): number | undefined {
  return hubRecords(state).find(({ isLive, insteadOf }) => isLive && insteadOf === wanted)?.port;
}

/**
 * Has `attempt` be or join the hub, on the first port that is not another's.
 * @throws What it throws; if every port is taken, what it threw for the wanted one.
 */
export async function atOwnPort<T>(
  state: StateFolder,
  wanted: number,
  attempt: (port: number) => Promise<T>,
): Promise<T> {
  const spares = Array.from({ length: SPARE_PORTS }, (_, index) => wanted + index + 1);
  let refusal: unknown;
  for (const port of new Set([standInPort(state, wanted) ?? wanted, wanted, ...spares])) {
    try {
      return await attempt(port);
    } catch (error) {
      const failure = error instanceof DialError ? error.failure : undefined;
      if (failure !== 'token' && (failure !== 'foreign' || port === wanted)) throw error;
      if (port === wanted) refusal = error;
    }
  }
  throw refusal;
}

/**
 * Gives a stand-in the wanted port too, once that has been free for longer than a reload of its
 * holder takes. If our own hub turns up there, as after `pair`, it ends the stand-in.
 */
export async function awaitPort(
  hub: Hub,
  state: StateFolder,
  host: string,
  port: number,
): Promise<void> {
  let heldAt = performance.now();
  for (let ms = FIRST_LOOK_MS; ; ms = Math.min(2 * ms, LAST_LOOK_MS)) {
    await sleep(ms, undefined, { ref: false });
    if (hub.isDisposed) return;
    const token = state.readToken('link-token') ?? '';
    const failure = await dial({ role: 'window', host, port, token }, (channel) =>
      channel.close('checked'),
    ).catch((error: unknown): DialFailure => (error as DialError).failure);
    if (!failure) return hub.giveWay();
    if (failure !== 'absent') heldAt = performance.now();
    else if (performance.now() - heldAt > RELOAD_MS && (await hub.alsoListen(host, port))) return;
  }
}
