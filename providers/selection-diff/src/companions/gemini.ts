import { tmpdir } from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { publishContext } from '../selection/publish';
import type { CompanionContext } from './companion';
import { DiscoveryFile } from './discovery-file';
import { contextReader } from './gemini-context';
import { createGeminiTools } from './gemini-tools';

/** Gemini CLI's IDE companion protocol. The token is only in the discovery file, never in a variable. */
export async function start(context: CompanionContext): Promise<void> {
  const { store, selection, reviews } = context;
  const tools = createGeminiTools(reviews, (...message) => endpoint.notify(...message), store);
  const endpoint = await context.openEndpoint({ tools, auth: 'token' });
  const { port, token: authToken } = endpoint;
  for (const onDidLeave of [endpoint.onDidDisconnectClient, endpoint.onDidEndClient]) {
    store.add(onDidLeave((client) => void reviews.close(client)));
  }
  store.add(publishContext(selection.onDidChange, endpoint, contextReader(selection)));
  context.setVariable('GEMINI_CLI_IDE_SERVER_PORT', String(port));

  // The client looks for the process above its terminal's host, which is also our parent.
  const name = `gemini-ide-server-${process.ppid}-${port}.json`;
  const folder = path.join(tmpdir(), 'gemini', 'ide');
  const file = store.add(new DiscoveryFile(path.join(folder, name), { warn: context.warn }));
  const announce = (): Promise<void> => {
    const folders = vscode.workspace.workspaceFolders ?? [];
    const workspacePath = folders.map(({ uri }) => uri.fsPath).join(path.delimiter);
    context.setVariable('GEMINI_CLI_IDE_WORKSPACE_PATH', workspacePath);
    const ideInfo = { name: 'vscode', displayName: vscode.env.appName };
    return file.write({ port, workspacePath, authToken, ideInfo });
  };
  store.add(vscode.workspace.onDidChangeWorkspaceFolders(() => announce().catch(context.warn)));
  await announce();
}
