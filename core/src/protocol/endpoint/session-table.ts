import type { Disposable } from '@vscode-mcp/api';
import { RecentMap } from '@vscode-mcp/base';
import { HttpError } from './http-error';
import { callerOf, Session, type SessionOptions } from './session';

export const MAX_SESSIONS = 1000;

/** An endpoint's sessions. One that expired, or that another process began, is taken up again. */
export class SessionTable {
  private readonly sessions = new Map<string, Session>();
  private readonly terminated = new RecentMap<string, true>(MAX_SESSIONS);
  private readonly toolChanges: Disposable;

  constructor(private readonly options: SessionOptions) {
    this.toolChanges = options.service.onDidChangeTools(() => {
      for (const session of this.sessions.values()) session.toolsChanged();
    });
  }

  get size(): number {
    return this.sessions.size;
  }

  /** @throws {HttpError} If the id is not ours, or its client has ended it. */
  obtain(id: string, query: string, isNew: boolean): Session {
    const known = this.sessions.get(id);
    if (known) return known;

    const caller = callerOf(id, new URLSearchParams(query));
    if (!caller || this.terminated.has(id)) {
      throw new HttpError(404, 'No such MCP session. Initialize a new one.', { code: -32001 });
    }
    if (this.sessions.size >= MAX_SESSIONS) this.evictOldestIdle();
    const session = new Session(id, caller, this.options, !isNew, () => this.drop(id));
    this.sessions.set(id, session);
    return session;
  }

  terminate(session: Session): void {
    this.terminated.set(session.transport.sessionId, true);
    this.drop(session.transport.sessionId);
    this.options.service.endClient(session.caller.id);
  }

  dispose(): void {
    this.toolChanges.dispose();
    for (const id of this.sessions.keys()) this.drop(id);
  }

  private evictOldestIdle(): void {
    for (const [id, session] of this.sessions) if (session.isIdle) return this.drop(id);
    throw new HttpError(
      503,
      `${MAX_SESSIONS} clients are connected, which is the limit. Close some.`,
    );
  }

  private drop(id: string): void {
    this.sessions.get(id)?.dispose();
    this.sessions.delete(id);
  }
}
