// The part of a window's ports that the mesh needs too.
import type { Event, LogLevel } from '@vscode-mcp/api';

export interface Watched<T> {
  /** A new object after each change. */
  readonly value: T;
  readonly onDidChange: Event<void>;
}

/** Fires only when this part of the value has changed. */
export function onDidChangePart<T>(
  watched: Watched<T>,
  partOf: (value: T) => unknown,
): Event<void> {
  return (listener) => {
    let known = JSON.stringify(partOf(watched.value));
    return watched.onDidChange(() => {
      const before = known;
      known = JSON.stringify(partOf(watched.value));
      if (known !== before) listener();
    });
  };
}

export type Log = (level: LogLevel, line: string) => void;

export interface Warner {
  warn(message: string): void;
}

export interface MeshSettings {
  readonly host: string;
  readonly port: number;
  readonly mode: 'auto' | 'client-only';
  readonly satelliteTimeoutMs: number;
}
