import type { Disposable } from '@vscode-mcp/api';
import { launcherCommand, type StateFolder } from '@vscode-mcp/core';
import { inert, messageOf } from '@vscode-mcp/base';
import * as vscode from 'vscode';

/** `vscode-mcp connect --write`, for a person who has only the extensions. */
export async function connectAgent(state: StateFolder): Promise<void> {
  const { CLIENTS, Connection } = await import('@vscode-mcp/core/connect');
  const choices = Object.keys(CLIENTS).map((name) => {
    const connection = new Connection(name, state);
    const { client, entry, hooks } = connection;
    const description = inert(entry.file) + (hooks ? ', and hooks that check its edits' : '');
    return { label: client.label, description, connection };
  });
  const choice = await vscode.window.showQuickPick(choices, {
    placeHolder: "Which agent's configuration should get VS Code MCP?",
    // The walkthrough takes the focus whenever it redraws.
    ignoreFocusOut: true,
  });
  if (!choice) return;

  const { label, connection } = choice;
  const { client, entry, hooks } = connection;
  try {
    const changes = [await connection.add(entry), hooks && (await connection.add(hooks))];
    const outcome = changes.includes(true)
      ? `${label} is connected. Restart it to use the tools. ${client.hooks?.lastStep ?? ''}`
      : `${label} was already connected.`;
    void vscode.window.showInformationMessage(outcome);
    void vscode.commands.executeCommand('setContext', 'vscode-mcp.hasConnected', true);
  } catch (error) {
    void vscode.window.showErrorMessage(inert(messageOf(error), 900));
    await vscode.window.showTextDocument(
      await vscode.workspace.openTextDocument({ content: entry.snippet() }),
    );
  }
}

/** The part of the editor's API that is new in 1.101. */
interface McpDefinitions {
  readonly lm: {
    registerMcpServerDefinitionProvider(
      id: string,
      provider: { provideMcpServerDefinitions(): Promise<unknown[]> },
    ): Disposable;
  };
  readonly McpStdioServerDefinition: new (
    label: string,
    command: string,
    args: readonly string[],
  ) => unknown;
}

/** Offers this window's tools to the editor's own chat, where the editor has that API. */
export function offerToChat(state: StateFolder, windowId: () => Promise<string>): Disposable {
  const editor = vscode as unknown as McpDefinitions;
  try {
    return editor.lm.registerMcpServerDefinitionProvider('vscode-mcp', {
      async provideMcpServerDefinitions() {
        const { command, args } = launcherCommand(state, ['bridge', '--session', await windowId()]);
        return [new editor.McpStdioServerDefinition('vscode-mcp', command, args)];
      },
    });
  } catch {
    // 1.99 and some forks lack the function. 1.100 has it as a proposal, whose use throws.
    return vscode.Disposable.from();
  }
}
