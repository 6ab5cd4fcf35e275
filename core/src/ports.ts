// What the core needs from the program around it, and the tokens that inject each piece.
import type { ConsentAnswer, ConsentRequest, Event, LogLevel } from '@vscode-mcp/api';

export const LOG = Symbol('Log');
export const PERSON = Symbol('Person');
export const SETTINGS = Symbol('Settings');
export const WORKSPACE = Symbol('Workspace');

export interface Watched<T> {
  /** A new object after each change. */
  readonly value: T;
  readonly onDidChange: Event<void>;
}

export type Log = (level: LogLevel, line: string) => void;

export interface Settings {
  readonly approvalMode: 'ask' | 'auto' | 'read-only';
  readonly disabledTools: readonly string[];
  /** Globs, from `selection.exclude`. */
  readonly privateFiles: readonly string[];
  readonly maxOutputBytes: number;
  readonly host: string;
  readonly port: number;
  readonly mode: 'auto' | 'client-only';
  readonly satelliteTimeoutMs: number;
}

export interface Workspace {
  /** The name that the editor shows, such as `llm [SSH: build-box]`. */
  readonly label: string;
  readonly folders: readonly Folder[];
  /** What stored decisions belong to. An empty window has none. */
  readonly key?: string;
}

export interface Folder {
  readonly name: string;
  readonly path: string;
}

/** The person at the editor. */
export interface Person {
  /** Stays pending until they answer or the signal aborts. */
  askApproval(request: ApprovalRequest, signal: AbortSignal): Promise<ApprovalAnswer>;
  askConsent(request: ConsentRequest): Promise<ConsentAnswer>;
  warn(message: string): void;
}

export interface ApprovalRequest {
  readonly clientName: string;
  readonly toolName: string;
  readonly summary: string;
  readonly choices: readonly ApprovalAnswer[];
}

export type ApprovalAnswer = 'allow' | 'always' | 'deny' | 'trust';
