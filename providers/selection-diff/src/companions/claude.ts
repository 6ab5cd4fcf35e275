import { homedir } from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { CLAUDE_REPEATS_MS } from '../delays';
import { publishContext } from '../selection/publish';
import { claudeSelection } from './claude-selection';
import { createClaudeTools } from './claude-tools';
import type { CompanionContext } from './companion';
import { DiscoveryFile } from './discovery-file';

const SELECTION = 'selection_changed';

/** How Claude Code finds an editor. The token is only in the lock file, never in a variable. */
export async function start(context: CompanionContext): Promise<void> {
  const { store, selection, reviews } = context;
  const endpoint = await context.openEndpoint({
    tools: createClaudeTools(reviews),
    auth: 'token',
    webSocket: { tokenHeader: 'x-claude-code-ide-authorization' },
  });
  const { port, token: authToken } = endpoint;
  const read = (): ReturnType<typeof claudeSelection> => claudeSelection(selection);
  store.add(publishContext(selection.onDidChange, endpoint, read, SELECTION));
  store.add(
    endpoint.onDidConnectClient(({ id }) => {
      const repeat = (): void => endpoint.notify(id, SELECTION, read());
      for (const ms of CLAUDE_REPEATS_MS) setTimeout(repeat, ms).unref();
    }),
  );
  context.setVariable('CLAUDE_CODE_SSE_PORT', String(port));

  const home = process.env.CLAUDE_CONFIG_DIR || path.join(homedir(), '.claude');
  const lock = path.join(home, 'ide', `${port}.lock`);
  const file = store.add(new DiscoveryFile(lock, { folderMode: 0o700, warn: context.warn }));
  const announce = (): Promise<void> =>
    file.write({
      // The client looks for this process among its own ancestors.
      pid: process.ppid,
      workspaceFolders: (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath),
      ideName: vscode.env.appName,
      transport: 'ws',
      runningInWindows: process.platform === 'win32',
      authToken,
    });
  store.add(vscode.workspace.onDidChangeWorkspaceFolders(() => announce().catch(context.warn)));
  await announce();
}
