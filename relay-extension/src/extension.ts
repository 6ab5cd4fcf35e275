import type { Relay } from '@vscode-mcp/core/relay';
import { COMMANDS, type Frame, type Greeting } from '@vscode-mcp/core/relay-frames';
import * as vscode from 'vscode';

export function activate({ subscriptions }: vscode.ExtensionContext): void {
  if (vscode.env.remoteName === undefined) return;
  const { executeCommand, registerCommand } = vscode.commands;
  let relay: Relay | undefined;
  let loading: Promise<Relay> | undefined;
  const load = async (): Promise<Relay> => {
    const { Relay } = await import('@vscode-mcp/core/relay');
    const channel = vscode.window.createOutputChannel('VS Code MCP: Relay', { log: true });
    relay = new Relay(executeCommand, (level, line) =>
      channel[level === 'warning' ? 'warn' : level](line),
    );
    subscriptions.push(relay, channel);
    return relay;
  };
  subscriptions.push(
    registerCommand(COMMANDS.open, async (greeting: Greeting) =>
      (await (loading ??= load())).open(greeting),
    ),
    registerCommand(COMMANDS.toHub, (id: string, frames: Frame[]) => relay?.toHub(id, frames)),
  );
  // A host that starts later asks by itself.
  executeCommand(COMMANDS.ready).then(undefined, () => undefined);
}
