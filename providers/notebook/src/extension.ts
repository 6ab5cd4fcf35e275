import type { HostExtension } from '@vscode-mcp/api';
import * as vscode from 'vscode';
import { CellMarks } from './cell-marks';

export function activate(context: vscode.ExtensionContext): void {
  const api = vscode.extensions.getExtension<HostExtension>('vscode-mcp.host')!.exports.getAPI(1);
  const marks = new CellMarks();
  context.subscriptions.push(
    marks,
    api.registerProvider(context.extension, {
      id: 'notebook',
      label: 'Notebooks',
      provideTools: async () => (await import('./tools')).createTools(marks),
    }),
  );
}
