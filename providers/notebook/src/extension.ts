import type { HostExtension } from '@vscode-mcp/api';
import { startWriter } from '@vscode-mcp/editor-kit';
import * as vscode from 'vscode';
import { CellMarks } from './cell-marks';

export function activate(context: vscode.ExtensionContext): void {
  const api = vscode.extensions.getExtension<HostExtension>('vscode-mcp.host')!.exports.getAPI(1);
  const marks = new CellMarks();
  const writing = startWriter(context, (...line) => registration.log(...line));
  const registration = api.registerProvider(context.extension, {
    id: 'notebook',
    label: 'Notebooks',
    provideTools: async () => (await import('./tools')).createTools(marks, writing.writer),
  });
  context.subscriptions.push(marks, writing, registration);
}
