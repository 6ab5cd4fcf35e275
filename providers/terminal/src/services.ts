import type { Launcher } from './launcher';
import type { Pool } from './pool';
import type { Settings } from './settings';

/** What the tools share. */
export interface Services {
  readonly pool: Pool;
  readonly launcher: Launcher;
  readonly settings: () => Settings;
}
