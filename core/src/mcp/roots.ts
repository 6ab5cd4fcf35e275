import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { RootsListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { fileURLToPath } from 'node:url';

const ROOTS_MS = 2000;

/** The folders that a client says it works in. */
export class ClientRoots {
  paths: readonly string[] = [];
  /** Set while the client is being asked. */
  pending?: Promise<void>;

  constructor(private readonly server: Server) {
    server.setNotificationHandler(RootsListChangedNotificationSchema, () => this.ask());
  }

  ask(): void {
    if (!this.server.getClientCapabilities()?.roots) return;
    const pending = this.server
      .listRoots(undefined, { timeout: ROOTS_MS })
      .then(({ roots }) => roots.map(({ uri }) => fileURLToPath(uri)))
      .catch(() => this.paths)
      .then((paths) => {
        if (this.pending !== pending) return;
        this.paths = paths;
        this.pending = undefined;
      });
    this.pending = pending;
  }
}
