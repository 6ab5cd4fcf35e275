import { attempt } from '@vscode-mcp/base';
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import type { WorktreeRules } from '../worktree-rules';

const UNRESOLVED = /^Import "(\w+)[\w.]*" could not be resolved/;

/** pyright resolves imports from the workspace folder, so a guest is not served. */
export const PYTHON_WORKTREES: WorktreeRules = {
  lackAt({ root, others: [main] }) {
    const environment = main && !environmentOf(root) && environmentOf(main);
    if (!environment) return undefined;
    return {
      reason: `does not have its dependencies installed, so their uses are not checked. Make a virtual environment there, or ask the user to select the main checkout's interpreter`,
      // The person may have done just that, so only the errors themselves show a lack.
      explains(message) {
        const name = UNRESOLVED.exec(message)?.[1];
        return name !== undefined && isInstalled(environment, name);
      },
    };
  },
};

function environmentOf(root: string): string | undefined {
  return ['.venv', 'venv', 'env']
    .map((name) => path.join(root, name))
    .find((folder) => existsSync(path.join(folder, 'pyvenv.cfg')));
}

function isInstalled(environment: string, name: string): boolean {
  const namesIn = (folder: string): string[] => attempt(() => readdirSync(folder)) ?? [];
  const lib = path.join(environment, 'lib');
  const places = [path.join(environment, 'Lib'), ...namesIn(lib).map((it) => path.join(lib, it))];
  return places.some((place) =>
    namesIn(path.join(place, 'site-packages')).some((it) => it.split('.')[0] === name),
  );
}
