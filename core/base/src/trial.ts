// What `vscode-mcp doctor --try`, the window and the providers tell each other.
import type { ToolResult } from '@vscode-mcp/api';

/** The core's internal tool. It gives a `TrialReport` in `_meta['vscode-mcp/trial']`. */
export const TRY_PROVIDERS = 'try_providers';

export interface TrialReport {
  readonly editor?: EditorFacts;
  readonly system: string;
  /** The window's home folder, which a report for others must not spell out. */
  readonly home: string;
  readonly steps: readonly TrialStep[];
  readonly patches: Patches;
}

export interface EditorFacts {
  readonly description: string;
  /** The version of each of our extensions that is installed and enabled, by its short name. */
  readonly extensions: Readonly<Record<string, string>>;
}

export interface TrialStep {
  readonly name: string;
  readonly result: 'ok' | 'failed' | 'not tried';
  /** What was seen, or the cause. */
  readonly detail: string;
}

/** Whether each took hold, by the name of its file in an `internals` folder. Others were not tried. */
export type Patches = Readonly<Record<string, boolean>>;

export function withPatches(text: string, patches: Patches): ToolResult {
  return { content: [{ type: 'text', text }], _meta: { 'vscode-mcp/patches': patches } };
}

export function patchesOf({ _meta }: ToolResult): Patches {
  return (_meta?.['vscode-mcp/patches'] ?? {}) as Patches;
}
