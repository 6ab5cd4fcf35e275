import path from 'node:path';

/** Where node-pty may be: our copy, then the editor's, which suits systems that ours does not. */
export function ptyFolders(extensionPath: string, appRoot: string): string[] {
  const editors = ['node_modules', 'node_modules.asar'].map((name) => path.join(appRoot, name));
  return [extensionPath, ...editors].map((folder) => path.join(folder, 'node-pty'));
}
