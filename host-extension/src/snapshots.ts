import type { Disposable, FileEdit } from '@vscode-mcp/api';
import { RecentMap } from '@vscode-mcp/base';
import path from 'node:path';
import * as vscode from 'vscode';

const SCHEME = 'vscode-mcp-snapshot';
const KEPT = 5;
const GONE = 'This text is no longer kept. Open it again from the VS Code MCP view.';

/** Read-only texts and diffs that the person has asked to see. */
export class Snapshots implements Disposable {
  private readonly texts = new RecentMap<string, Map<string, string>>(KEPT);
  private count = 0;
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => this.texts.get(uri.authority)?.get(uri.toString()) ?? GONE,
  });

  async showText(title: string, text: string): Promise<void> {
    const uri = this.newGroup()(`/${title}.agent-request`, '', text);
    await vscode.window.showTextDocument(uri, { preview: true, preserveFocus: true });
  }

  async showDiff(title: string, edits: readonly FileEdit[]): Promise<void> {
    const add = this.newGroup();
    const files = edits.map(({ path: file, before, after }, at) => {
      const uri = vscode.Uri.file(file);
      return [uri, add(uri.path, `before-${at}`, before), add(uri.path, `after-${at}`, after)];
    });
    const { executeCommand } = vscode.commands;
    if (edits.length > 1) return executeCommand('vscode.changes', `Changes of ${title}`, files);
    const label = `${path.basename(edits[0]!.path)} (${title})`;
    await executeCommand('vscode.diff', ...files[0]!.slice(1), label, { preview: true });
  }

  dispose(): void {
    this.registration.dispose();
  }

  private newGroup(): (path: string, query: string, text?: string) => vscode.Uri {
    // With the pid, a tab restored after a reload cannot show another call's text.
    const authority = `${process.pid}-${++this.count}`;
    const group = new Map<string, string>();
    this.texts.set(authority, group);
    return (path, query, text = '') => {
      const uri = vscode.Uri.from({ scheme: SCHEME, authority, path, query });
      group.set(uri.toString(), text);
      return uri;
    };
  }
}
