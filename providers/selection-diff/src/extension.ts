import type { HostExtension } from '@vscode-mcp/api';
import * as vscode from 'vscode';
import { Companions } from './companions/companions';
import { Reviews } from './diff/reviews';
import { DiffViews } from './diff/views';
import { publishSelection } from './selection/publish';
import { SelectionTracker } from './selection/tracker';
import { DebugSessions } from './state/debug-sessions';

export function activate(context: vscode.ExtensionContext): void {
  const api = vscode.extensions.getExtension<HostExtension>('vscode-mcp.host')!.exports.getAPI(1);
  const views = new DiffViews();
  const selection: SelectionTracker = new SelectionTracker(views, (file) =>
    registration.isPrivate(file),
  );
  const sessions = new DebugSessions();
  const services = { selection, reviews: new Reviews(views) };
  const registration = api.registerProvider(context.extension, {
    id: 'selection-diff',
    label: 'Selection and Diff',
    provideTools: async () => [
      ...(await import('./tools')).createTools(services),
      (await import('./state/tool')).editorStateTool(selection, sessions),
    ],
  });
  context.subscriptions.push(
    new Companions(context, registration, services),
    publishSelection(selection, registration),
    registration,
    views,
    selection,
    sessions,
  );
}
