import type { HostExtension, Registration, Tool } from '@vscode-mcp/api';
import { followTerminalLocale } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { typing } from './engines/tab';
import { Sharing } from './history/sharing';
import { FilterBox } from './internals/filter-box';

export function activate(context: vscode.ExtensionContext): void {
  followTerminalLocale(vscode);
  const api = vscode.extensions.getExtension<HostExtension>('vscode-mcp.host')!.exports.getAPI(1);
  let tools: Promise<Tool[]> | undefined;
  const registration: Registration = api.registerProvider(context.extension, {
    id: 'terminal',
    label: 'Terminal',
    provideTools: () =>
      (tools ??= import('./provider').then(({ createTools }) =>
        createTools(context, registration, sharing),
      )),
  });
  const sharing = new Sharing(registration);
  context.subscriptions.push(typing, sharing, new FilterBox(registration), registration);
}
