// The host offers to connect agents once for the machine. This file says that the time has passed.
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import type { StateFolder } from './state-folder';

const FILE = 'connect-offer.json';
const VERSION = 1;

export function isOfferSettled(state: StateFolder): boolean {
  return existsSync(state.pathOf(FILE));
}

/** True for only one of the windows that try. For none on a read-only disk, where all would ask. */
export async function settleOffer(state: StateFolder): Promise<boolean> {
  try {
    await mkdir(state.root, { recursive: true, mode: 0o700 });
    const content = `${JSON.stringify({ version: VERSION })}\n`;
    await writeFile(state.pathOf(FILE), content, { flag: 'wx', mode: 0o600 });
    return true;
  } catch {
    return false;
  }
}
