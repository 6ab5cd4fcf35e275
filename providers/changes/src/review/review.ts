import { DisposableStore } from '@vscode-mcp/base';
export function startReview(_parts: object): DisposableStore {
  return new DisposableStore();
}
