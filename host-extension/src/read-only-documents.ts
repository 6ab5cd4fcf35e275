import type { Disposable } from '@vscode-mcp/api';
import * as vscode from 'vscode';

const SCHEME = 'vscode-mcp-request';
/** With it, the person's `files.encoding` cannot change how a request reads. */
const BOM = '\uFEFF';

export interface ReadOnlyDocument extends Disposable {
  /** Opens it beside the person's work, and leaves the keyboard where it is. */
  show(): Promise<void>;
}

/** The whole text of each open request. Its tab closes with the request. */
export class ReadOnlyDocuments implements Disposable {
  private readonly texts = new Map<string, string>();
  private readonly registration = vscode.workspace.registerFileSystemProvider(
    SCHEME,
    filesOf((uri) => Buffer.from(BOM + (this.texts.get(uri.path) ?? 'This request is over.'))),
    { isCaseSensitive: true, isReadonly: true },
  );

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

/** They are files, because only a file that is deleted leaves the person's list of closed editors. */
function filesOf(read: (uri: vscode.Uri) => Uint8Array): vscode.FileSystemProvider {
  const refuse = (uri: vscode.Uri): never => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };
  return {
    onDidChangeFile: (listener) =>
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        const gone = closed
          .flatMap(({ input }) => (input instanceof vscode.TabInputText ? [input.uri] : []))
          .filter((uri) => uri.scheme === SCHEME && tabsShowing(uri).length === 0);
        if (gone.length > 0)
          listener(gone.map((uri) => ({ uri, type: vscode.FileChangeType.Deleted })));
      }),
    watch: () => vscode.Disposable.from(),
    stat: (uri) => ({ type: vscode.FileType.File, ctime: 0, mtime: 0, size: read(uri).length }),
    readFile: read,
    readDirectory: () => [],
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
}

function tabsShowing({ path }: vscode.Uri): vscode.Tab[] {
  return tabsOf((shown) => shown.scheme === SCHEME && shown.path === path);
}

function tabsOf(matches: (uri: vscode.Uri) => boolean): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input }) => input instanceof vscode.TabInputText && matches(input.uri));
}

function close(uri: vscode.Uri): void {
  const tabs = tabsShowing(uri);
  // The person may close the tab at the same moment.
  if (tabs.length > 0) vscode.window.tabGroups.close(tabs, true).then(undefined, () => undefined);
}
