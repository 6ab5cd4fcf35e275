import { DisposableStore, Throttle } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { DELAY_MS } from '../delays';
import type { Store } from '../store/store';
import { hunksOf, pathOf, type Turn, type TurnFile } from '../store/turn';
import { bodyAt } from '../undo/plan';
import { bodyOf, isFile, rework, type Body } from '../undo/rework';
import { openIn } from './target';

const SCHEME = 'vscode-mcp-turn';

/**
 * `before` and `after` are as stored. `unreviewed` is the file as it is now, less the turn's open
 * hunks, so that what others have written since is no part of the diff.
 */
export type Side = 'before' | 'after' | 'unreviewed';

/** With no turn, it is about all of them. */
export function sideUri(file: string, side: Side, turn?: Turn): vscode.Uri {
  return vscode.Uri.file(file).with({ scheme: SCHEME, query: `${side}-${turn?.id ?? ''}` });
}

/** The file as the person has it, saved or not. */
export function presentBody(file: string): Body {
  const body = bodyAt(file) ?? undefined;
  const unsaved = vscode.workspace.textDocuments.find(
    ({ uri, isDirty }) => isDirty && uri.scheme === 'file' && uri.fsPath === file,
  );
  return unsaved ? { bytes: Buffer.from(unsaved.getText()), mode: 0 } : body;
}

/** The earlier sides of diffs. As a file system it gives bytes, which the editor decodes or draws. */
export class Texts extends DisposableStore implements vscode.FileSystemProvider {
  private readonly changed = this.add(new vscode.EventEmitter<vscode.FileChangeEvent[]>());
  private changedAt = Date.now();

  readonly onDidChangeFile = this.changed.event;

  constructor(private readonly store: Store) {
    super();
    const { workspace } = vscode;
    const { request } = this.add(new Throttle(DELAY_MS.redraw, () => this.announce()));
    this.add(
      workspace.registerFileSystemProvider(SCHEME, this, {
        isReadonly: true,
        isCaseSensitive: true,
      }),
    );
    this.add(store.turns.onDidChange(request));
    this.add(
      workspace.onDidChangeTextDocument(({ document: { uri } }) => {
        if (uri.scheme === 'file' && openIn(store.turns.all, uri.fsPath).length > 0) request();
      }),
    );
  }

  readFile(uri: vscode.Uri): Uint8Array {
    const body = this.bodyOf(uri);
    if (body === null) return Buffer.from('This text is no longer kept.');
    return isFile(body) ? body.bytes : Buffer.from(body ? `A link to ${body.target}` : '');
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    return {
      type: vscode.FileType.File,
      ctime: 0,
      mtime: this.changedAt,
      size: this.readFile(uri).length,
    };
  }

  watch(): vscode.Disposable {
    return new vscode.Disposable(() => undefined);
  }

  readDirectory = refuse;
  createDirectory = refuse;
  writeFile = refuse;
  delete = refuse;
  rename = refuse;

  private bodyOf({ query, fsPath }: vscode.Uri): Body | null {
    const [side, id] = query.split('-');
    const { blobs, turns } = this.store;
    const those = turns.all.filter((turn) => !id || turn.id === id);
    if (those.length === 0) return null;
    if (side === 'unreviewed') {
      const openOf = (file: TurnFile): Set<ReturnType<typeof hunksOf>[number]> =>
        new Set(hunksOf([file]).filter(({ state }) => state === 'open'));
      return openIn(those, fsPath).reduce(
        (body, { file }) => rework(file, openOf(file), 'undo', body, blobs).body,
        presentBody(fsPath),
      );
    }
    const edits = those[0]!.files.find((file) => pathOf(those[0]!, file) === fsPath)?.edits;
    return bodyOf(side === 'before' ? edits?.[0]?.before : edits?.at(-1)?.after, blobs);
  }

  private announce(): void {
    this.changedAt = Date.now();
    const shown = vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === SCHEME);
    this.changed.fire(shown.map(({ uri }) => ({ type: vscode.FileChangeType.Changed, uri })));
  }
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
