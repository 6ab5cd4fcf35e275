// A third party's provider. It needs the API's types, and no code of ours.
import type { HostExtension, Tool } from 'vscode-mcp/api';
import * as vscode from 'vscode';

const greet: Tool = {
  name: 'greet',
  description: 'Greets someone by name.',
  effect: 'read',
  inputSchema: { type: 'object', properties: { who: { type: 'string' } }, required: ['who'] },
  run: ({ who }) => ({ content: [{ type: 'text', text: `Hello, ${who}` }] }),
};

export function activate(context: vscode.ExtensionContext): void {
  const api = vscode.extensions.getExtension<HostExtension>('vscode-mcp.host')!.exports.getAPI(1);
  context.subscriptions.push(
    api.registerProvider(context.extension, {
      id: 'greeter',
      label: 'Greeter',
      provideTools: () => [greet],
    }),
  );
}
