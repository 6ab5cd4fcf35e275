import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  ListRootsResultSchema,
  RootsListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { Emitter } from '@vscode-mcp/base';
import { fileURLToPath } from 'node:url';

const ROOTS_MS = 2000;

/** The folders that a client says it works in. */
export class ClientRoots {
  private readonly changed = new Emitter();
  private isStale = true;
  private asking?: Promise<void>;

  paths: readonly string[] = [];
  readonly onDidChange = this.changed.event;

  constructor(private readonly server: Server) {
    server.setNotificationHandler(RootsListChangedNotificationSchema, () => {
      this.isStale = true;
    });
  }

  /**
   * Brings `paths` up to date.
   * @param during A request of the client's, whose stream may be the only way to it.
   */
  async refresh(during?: { requestId: string | number; signal: AbortSignal }): Promise<void> {
    while ((this.asking || this.isStale) && !during?.signal.aborted)
      await (this.asking ??= this.ask(during).finally(() => (this.asking = undefined)));
  }

  private async ask(during: Parameters<ClientRoots['refresh']>[0]): Promise<void> {
    this.isStale = false;
    try {
      const { roots } = await this.server.request({ method: 'roots/list' }, ListRootsResultSchema, {
        timeout: ROOTS_MS,
        relatedRequestId: during?.requestId,
      });
      this.paths = roots.map(({ uri }) => fileURLToPath(uri));
      this.changed.fire();
    } catch {
      // The question may have been lost with that request's stream.
      if (during?.signal.aborted) this.isStale = true;
    }
  }
}
