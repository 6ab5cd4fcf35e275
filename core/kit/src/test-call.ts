import type { Call } from '@vscode-mcp/api';
import path from 'node:path';
import { errorResult, type PlannedCall } from './define-tool';

/** A `Call` for unit-testing a tool with no editor. Paths are relative to its first folder. */
export function testCall(overrides: Partial<Call & { plan: PlannedCall<unknown> }> = {}): Call {
  const [folder = process.cwd()] = overrides.folders ?? [];
  return {
    signal: new AbortController().signal,
    client: { id: 'test', name: 'test' },
    folders: [folder],
    projectFolders: overrides.folders ?? [folder],
    maxOutputBytes: 50_000,
    resolvePath: (file) => path.resolve(folder, file),
    displayPath: (file) => path.relative(folder, file) || '.',
    isPrivate: () => false,
    plan: {},
    progress: () => undefined,
    log: () => undefined,
    confirmWrites: async () => undefined,
    confirmReads: async () => undefined,
    elicit: async () => undefined,
    reportExit: () => undefined,
    reportRunning: () => undefined,
    reportEdits: () => undefined,
    callTool: async (name) => errorResult(`Unknown tool "${name}".`),
    ...overrides,
  };
}
