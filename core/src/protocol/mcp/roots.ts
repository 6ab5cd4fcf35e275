import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  ResultSchema,
  RootsListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { attempt, Emitter, isObject } from '@vscode-mcp/base';
import path from 'node:path';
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
      // The SDK's schema for this answer would refuse it whole for one root that is no file URL.
      const { roots } = await this.server.request({ method: 'roots/list' }, ResultSchema, {
        timeout: ROOTS_MS,
        relatedRequestId: during?.requestId,
      });
      this.paths = [roots].flat().flatMap((root) => (isObject(root) && pathOf(root.uri)) || []);
      this.changed.fire();
    } catch {
      // The question may have been lost with that request's stream.
      if (during?.signal.aborted) this.isStale = true;
    }
  }
}

/** Cursor gives a bare path, and on Windows spells it as in a URL: /c:/shop. */
function pathOf(uri: unknown): string | undefined {
  if (typeof uri !== 'string') return undefined;
  if (!path.isAbsolute(uri)) return attempt(() => fileURLToPath(uri));
  return path.resolve(process.platform === 'win32' ? uri.replace(/^\/(?=[a-z]:)/i, '') : uri);
}
