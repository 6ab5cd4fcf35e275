import type { Disposable } from '@vscode-mcp/api';
import * as vscode from 'vscode';

const SCHEME = 'vscode-mcp-request';

export interface ReadOnlyDocument extends Disposable {
  /** Opens it beside the person's work, and leaves the keyboard where it is. */
  show(): Promise<void>;
}

/** The whole text of each open request. Its tab closes with the request. */
export class ReadOnlyDocuments implements Disposable {
  private readonly texts = new Map<string, string>();
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => this.texts.get(uri.path) ?? 'This request is over.',
  });

  create(title: string, text: string): ReadOnlyDocument {
    // With the pid, a tab restored after a reload cannot pass for a new request.
    const uri = vscode.Uri.from({
      scheme: SCHEME,
      path: `/${process.pid}/${title}.agent-request`,
    });
    this.texts.set(uri.path, text);
    return {
      show: async () => {
        const viewColumn =
          tabsOf((shown) => shown.scheme === SCHEME)[0]?.group.viewColumn ??
          vscode.ViewColumn.Beside;
        await vscode.window.showTextDocument(uri, {
          viewColumn,
          preserveFocus: true,
          preview: false,
        });
        if (!this.texts.has(uri.path)) close(uri);
      },
      dispose: () => {
        this.texts.delete(uri.path);
        close(uri);
      },
    };
  }

  dispose(): void {
    this.registration.dispose();
  }
}

function tabsOf(matches: (uri: vscode.Uri) => boolean): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input }) => input instanceof vscode.TabInputText && matches(input.uri));
}

function close(uri: vscode.Uri): void {
  const tabs = tabsOf((shown) => shown.scheme === SCHEME && shown.path === uri.path);
  // The person may close the tab at the same moment.
  if (tabs.length > 0) vscode.window.tabGroups.close(tabs, true).then(undefined, () => undefined);
}
