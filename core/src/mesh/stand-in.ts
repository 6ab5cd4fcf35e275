// WSL shares loopback with Windows, as two users of a machine do, but not the state folder. Where
// another folder's hub holds the port, ours stands in on one of the next, and its record says so.
import { DialError } from './link/dial';
import { hubRecords } from '../state/hub-records';
import type { StateFolder } from '../state/state-folder';

const SPARE_PORTS = 5;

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
