import type { Disposable, Progress } from '@vscode-mcp/api';
import type { Notification } from '../service';

export const HEARTBEAT_MS = 10_000;

/** Sends progress to a client that asked for it, and a heartbeat while the call is quiet. */
export function progressSender(
  progressToken: unknown,
  notify: (notification: Notification) => void,
  heartbeatMs = HEARTBEAT_MS,
): { send(progress: Progress): void } & Disposable {
  if (progressToken === undefined) return { send: () => undefined, dispose: () => undefined };

  let last: { progress: number; total?: number; message?: string } | undefined;
  let ended = false;
  const send = ({ message, done, total }: Progress): void => {
    if (ended) return;
    // The protocol wants each value above the one before.
    const least = last ? Math.round(last.progress * 1000 + 1) / 1000 : 0;
    last = { progress: Math.max(done ?? 0, least), total, message };
    heartbeat.refresh();
    notify({ method: 'notifications/progress', params: { progressToken, ...last } });
  };
  const heartbeat = setTimeout(
    () => send({ message: last?.message ?? 'Still working', total: last?.total }),
    heartbeatMs,
  );
  return {
    send,
    dispose: () => {
      ended = true;
      clearTimeout(heartbeat);
    },
  };
}
