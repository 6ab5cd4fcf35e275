import type { Disposable } from '@vscode-mcp/api';
import { isOfferSettled, launcherCommand, type Person, type StateFolder } from '@vscode-mcp/core';
import type { Connection } from '@vscode-mcp/core/connect';
import { inert, messageOf } from '@vscode-mcp/base';
import * as vscode from 'vscode';

/** `vscode-mcp connect --write`, for a person who has only the extensions. */
export async function connectAgent(state: StateFolder): Promise<void> {
  const { CLIENTS, Connection } = await import('@vscode-mcp/core/connect');
  await chooseAmong(Object.keys(CLIENTS).map((name) => new Connection(name, state)));
}

/** Asks once on each machine whether to connect the agents that are there. */
export async function offerToConnect(
  state: StateFolder,
  showNotice: Person['showNotice'],
): Promise<void> {
  if (isOfferSettled(state)) return;
  const agents = await (await import('@vscode-mcp/core/connect')).agentsToOffer(state);
  if (agents.length === 0) return;
  const [them, their] = agents.length > 1 ? ['them', 'their'] : ['it', 'its'];
  const answer = await showNotice({
    message: `VS Code MCP found ${namesOf(agents)}. Connect ${them} to the editor? This adds a server, and hooks that check each edit, to ${their} configuration.`,
    buttons: ['Connect', ...(agents.length > 1 ? ['Choose…'] : []), 'No Thanks'],
  });
  if (answer === 'Connect') await connect(agents);
  if (answer === 'Choose…') await chooseAmong(agents);
}

async function chooseAmong(agents: readonly Connection[]): Promise<void> {
  const choices = agents.map((connection) => {
    const { client, entry, hooks } = connection;
    const description = inert(entry.file) + (hooks ? ', and hooks that check its edits' : '');
    return { label: client.label, description, connection };
  });
  const choice = await vscode.window.showQuickPick(choices, {
    placeHolder: "Which agent's configuration should get VS Code MCP?",
    // The walkthrough takes the focus whenever it redraws.
    ignoreFocusOut: true,
  });
  if (choice) await connect([choice.connection]);
}

/** One that fails does not keep the others from being connected. */
async function connect(agents: readonly Connection[]): Promise<void> {
  const added: Connection[] = [];
  for (const agent of agents) {
    const { client, entry, hooks } = agent;
    try {
      const changes = [await agent.add(entry), hooks && (await agent.add(hooks))];
      if (changes.includes(true)) added.push(agent);
      else void vscode.window.showInformationMessage(`${client.label} was already connected.`);
      void vscode.commands.executeCommand('setContext', 'vscode-mcp.hasConnected', true);
    } catch (error) {
      void vscode.window.showErrorMessage(inert(messageOf(error), 900));
      await vscode.window.showTextDocument(
        await vscode.workspace.openTextDocument({ content: entry.snippet() }),
      );
    }
  }
  if (added.length === 0) return;
  const [are, them] = added.length > 1 ? ['are', 'them'] : ['is', 'it'];
  const done = `${namesOf(added)} ${are} connected. Restart ${them} to use the tools.`;
  const lastSteps = added.flatMap(({ client }) => client.hooks?.lastStep ?? []);
  // With no button, the editor would show only its first line.
  void vscode.window.showInformationMessage([done, ...lastSteps].join(' '), 'OK');
}

function namesOf(agents: readonly Connection[]): string {
  return new Intl.ListFormat('en-GB').format(agents.map(({ client }) => client.label));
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
