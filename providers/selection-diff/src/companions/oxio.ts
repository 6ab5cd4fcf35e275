import { tmpdir } from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { publishSelection } from '../selection/publish';
import { createTools } from '../tools';
import type { CompanionContext } from './companion';
import { DiscoveryFile, removeStaleFiles } from './discovery-file';

const OUR_FILES = /^oxio-ide-vscode-mcp-(\d+)-\d+\.json$/;

/** oxio's client sends no token, so this endpoint serves the three tools and nothing else. */
export async function start(context: CompanionContext): Promise<void> {
  const { store } = context;
  const endpoint = await context.openEndpoint({ tools: createTools(context), auth: 'none' });
  const { port } = endpoint;
  store.add(publishSelection(context.selection, endpoint));
  context.setVariable('OXIO_IDE_PORT', String(port));

  const name = `oxio-ide-vscode-mcp-${process.pid}-${port}.json`;
  const file = store.add(new DiscoveryFile(path.join(tmpdir(), name), { warn: context.warn }));
  const announce = (): Promise<void> => file.write({ port }).catch(context.warn);
  // The client takes the newest file. The event also fires when the person merely goes idle.
  let hadFocus = vscode.window.state.focused;
  store.add(
    vscode.window.onDidChangeWindowState(({ focused }) => {
      if (focused && !hadFocus) void announce();
      hadFocus = focused;
    }),
  );
  await announce();
  await removeStaleFiles(tmpdir(), OUR_FILES).catch(context.warn);
}
