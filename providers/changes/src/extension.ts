import type { HostExtension, Registration } from '@vscode-mcp/api';
import { DisposableStore, inert, messageOf } from '@vscode-mcp/base';
import { gitProgram, startWriter, unsavedFiles } from '@vscode-mcp/editor-kit';
import * as vscode from 'vscode';
import { callUndos } from './call-undos';
import { AgentEvents } from './log/agent-events';
import { ChangeLog } from './log/change-log';
import { followPerson } from './persons-writes';
import { startReview } from './review/review';
import { Store } from './store/store';
import { createTools } from './tools';
import { Reviewer } from './undo/reviewer';

const MAX_NOTIFICATION = 600;

export function activate(context: vscode.ExtensionContext): void {
  const api = vscode.extensions.getExtension<HostExtension>('vscode-mcp.host')!.exports.getAPI(1);
  const disposables = new DisposableStore();
  context.subscriptions.push(disposables);
  const folders = (): string[] =>
    vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [];
  const setting = <T>(name: string): T | undefined =>
    vscode.workspace.getConfiguration().get<T>(name);

  let hasWarned = false;
  const warn = (error: unknown): void => {
    registration.log(messageOf(error), 'error');
    if (hasWarned) return;
    hasWarned = true;
    const message = `Agents' changes could not be stored, so some cannot be reviewed or undone: ${messageOf(error)}`;
    void vscode.window.showWarningMessage(inert(message, MAX_NOTIFICATION));
  };
  const store = new Store(context.globalStorageUri.fsPath, folders);
  const log = disposables.add(
    new ChangeLog(store, {
      isKeeping: () => setting('vscode-mcp.changes.keep') !== false,
      gitProgram,
      isPrivate: (file) => registration.isPrivate(file),
      warn,
    }),
  );
  const { writer } = disposables.add(startWriter(context, (...line) => registration.log(...line)));
  const reviewer = new Reviewer(store, log, writer, (file) => unsavedFiles([file]).length > 0);
  const events = new AgentEvents(log, store.turns);
  const tools = createTools(events, store.turns, reviewer);
  const registration: Registration = disposables.add(
    api.registerProvider(context.extension, {
      id: 'changes',
      label: 'Changes',
      provideTools: () => tools,
      trial: async (call) => (await import('./trial')).tryChanges(call, writer, gitProgram),
    }),
  );
  const record: Registration['recordAction'] = (action) => registration.recordAction(action);
  registration.followCalls({
    follow: (call) => events.onCall(call),
    undos: callUndos(store.turns, reviewer, record),
  });
  disposables.add(followPerson(log, warn));
  disposables.add(startReview({ store, reviewer, record }));
  disposables.add(
    vscode.workspace.onDidChangeConfiguration((event) => {
      // What it holds of the files is to move out of the store, or into it.
      if (event.affectsConfiguration('vscode-mcp.changes.keep')) log.dispose();
    }),
  );
  store.prune().catch(warn);
}
