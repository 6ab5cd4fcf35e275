// The part of a window's ports that the mesh needs too.
import type { Event, LogLevel } from '@vscode-mcp/api';

export const LOG = Symbol('Log');
export const PERSON = Symbol('Person');
export const SETTINGS = Symbol('Settings');

export interface Watched<T> {
  /** A new object after each change. */
  readonly value: T;
  readonly onDidChange: Event<void>;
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
