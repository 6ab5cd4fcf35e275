// The files that a language server has led an agent to, such as a library's sources. Reading on
// there needs no approval, though they lie outside the workspace.
import { RecentMap } from '@vscode-mcp/base';

const pointedAt = new RecentMap<string, true>(10_000);

export function notePointedAt(file: string): void {
  pointedAt.set(file, true);
}

export function wasPointedAt(file: string): boolean {
  return pointedAt.has(file);
}
