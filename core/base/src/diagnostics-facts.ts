// What `get_diagnostics` tells programs beside its text. docs/hooks.md gives the form.
import type { ToolResult } from '@vscode-mcp/api';

export interface Problem {
  /** An absolute path, or else a URI. */
  readonly file: string;
  readonly cell?: number;
  readonly line: number;
  readonly column: number;
  readonly severity: string;
  readonly message: string;
}

export interface DiagnosticsFacts {
  /** Errors first. */
  readonly problems: readonly Problem[];
  readonly caveats: readonly {
    readonly code:
      'not-analysed' | 'may-be-stale' | 'incomplete' | 'cut' | 'no-analyser' | 'unproven';
    readonly language?: string;
  }[];
  readonly checked: { readonly files: number; readonly dependents: number };
  /** Markers that the text leaves out, because the agent has had them before. */
  readonly notes?: readonly string[];
}

export function factsOf({ _meta }: ToolResult): DiagnosticsFacts | undefined {
  return _meta?.['vscode-mcp/diagnostics'] as DiagnosticsFacts | undefined;
}
