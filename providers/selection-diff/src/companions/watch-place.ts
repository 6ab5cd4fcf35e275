import type { Disposable } from '@vscode-mcp/api';
import { DisposableStore } from '@vscode-mcp/base';
import { watch } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

/**
 * Tells, once, that the file has changed, or that its folder or the one above has gone. Gives
 * nothing if the folder is missing, or the system has no watches left.
 */
export function watchPlace(file: string, listener: () => void): Disposable | undefined {
  const folder = path.dirname(file);
  const folders = path.relative(tmpdir(), folder) ? [folder, path.dirname(folder)] : [folder];
  // A watcher reports the loss of its own folder under that folder's name, or on Windows its path.
  const names = [file, ...folders].map((each) => path.basename(each));
  const store = new DisposableStore();
  try {
    for (const each of folders) {
      const watcher = watch(each, { persistent: false }, (_event, name) => {
        if (name !== null && !names.includes(path.basename(name))) return;
        // Windows would go on reporting a removed folder, and hold it, while it is watched.
        store.dispose();
        listener();
      });
      store.add({ dispose: () => watcher.close() });
      watcher.on('error', listener);
    }
    return store;
  } catch {
    store.dispose();
    return undefined;
  }
}
