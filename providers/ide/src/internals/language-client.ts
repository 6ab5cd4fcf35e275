// What we rely on in `vscode-languageclient`, which other extensions use to talk to their servers.
import type { Disposable, Event } from '@vscode-mcp/api';
import { setImmediate as nextTurn } from 'node:timers/promises';

export interface Progress {
  readonly kind: 'begin' | 'report' | 'end';
  readonly message?: string;
}

type ProgressHandler = (token: string | number, progress: Progress) => void;
type ProgressMiddleware = (
  token: string | number,
  progress: Progress,
  next: ProgressHandler,
) => void;

/** The part of a client that we use, where its extension exports it. */
export interface LanguageClient {
  readonly middleware: { handleWorkDoneProgress?: ProgressMiddleware };
  isRunning(): boolean;
  sendRequest(method: string, params: object): Promise<unknown>;
  sendNotification(method: string, params: object): Promise<void>;
}

/** A file takes a client one turn of the event loop, or a few where its problems are many. */
const IDLE_TURNS = 20;

/** Only listens. A client looks its middleware up anew for each piece of work that the server begins. */
export function watchProgress(
  { middleware }: LanguageClient,
  listener: ProgressHandler,
): Disposable {
  const own = middleware.handleWorkDoneProgress;
  middleware.handleWorkDoneProgress = (token, progress, next) => {
    listener(token, progress);
    if (own) own(token, progress, next);
    else next(token, progress);
  };
  return { dispose: () => void (middleware.handleWorkDoneProgress = own) };
}

/** A client queues the problems that it receives. Resolves once it has handed all to the editor. */
export async function untilQueueIsEmpty(onDidReport: Event<unknown>): Promise<void> {
  let idle = 0;
  const listener = onDidReport(() => (idle = 0));
  while (idle++ < IDLE_TURNS) await nextTurn();
  listener.dispose();
}
