// What the core needs from the program around it.
import type { ConsentAnswer, ConsentRequest, FileEdit, Registration } from '@vscode-mcp/api';
import type { EditorFacts } from '@vscode-mcp/base';
import type { Log, MeshSettings, Warner, Watched } from '../mesh/ports';
import type { StateFolder } from '../state/state-folder';

export * from '../mesh/ports';

export const PORTS = Symbol('Ports');

export interface Ports {
  readonly log: Log;
  readonly person: Person;
  readonly settings: Watched<Settings>;
  readonly workspace: Watched<Workspace>;
  readonly state: StateFolder;
  /** Resolves once the window's page has answered, which a page that is gone never does. */
  roundTrip(): PromiseLike<unknown>;
}

export interface Settings extends MeshSettings {
  readonly approvalMode: 'ask' | 'auto' | 'read-only';
  readonly commandRules: Readonly<Record<string, unknown>>;
  readonly disabledTools: readonly string[];
  /** Globs: the default of `selection.exclude`, then the person's own. */
  readonly privateFiles: readonly string[];
  readonly maxOutputBytes: number;
}

export interface Workspace {
  /** The name that the editor shows, such as `llm [SSH: build-box]`. */
  readonly label: string;
  readonly folders: readonly Folder[];
  /** What stored decisions belong to. An empty window has none. */
  readonly key?: string;
  /** The editor that has it open, for a bug report. */
  describeEditor?(): EditorFacts;
}

export interface Folder {
  readonly name: string;
  readonly path: string;
}

/** The person at the editor. */
export interface Person extends Warner {
  /** Stays pending until they answer or the signal aborts. */
  askApproval(request: ApprovalRequest, signal: AbortSignal): Promise<ApprovalAnswer>;
  askConsent(request: ConsentRequest): Promise<ConsentAnswer>;
  showNotice: Registration['showNotice'];
}

export interface ApprovalRequest {
  readonly clientName: string;
  readonly toolName: string;
  /** The command, or what the call does. It may be empty. */
  readonly summary: string;
  readonly facts: readonly Fact[];
  /** Why the person is asked. */
  readonly reason: string;
  readonly choices: readonly ApprovalAnswer[];
  /** What the answer `always` would cover. */
  readonly always: readonly { readonly name: string; readonly scope: string }[];
  preview?(): Promise<readonly FileEdit[]>;
}

export interface Fact {
  readonly label: string;
  readonly text: string;
}

export type ApprovalAnswer = 'allow' | 'always' | 'deny' | 'trust';
