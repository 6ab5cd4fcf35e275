import type { Disposable } from '@vscode-mcp/api';
import { DisposableStore, Emitter, isInside, RecentMap } from '@vscode-mcp/base';
import { statSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as elapse } from 'node:timers/promises';
import * as vscode from 'vscode';
import { DELAY_MS } from '../delays';
import { LOADS_AT_ONCE } from '../internals/undocumented';
import type { ResultBuilder } from '../result-builder';
import { DiskWatcher, type DiskChange } from '../workspace/disk-watcher';
import {
  hideFromServers,
  loadDocument,
  loadedDocument,
  loadedDocuments,
  refresh,
  setLanguage,
} from '../workspace/documents';
import type { History } from '../workspace/history';
import { stampOf } from '../workspace/stamp';
import { tabsOf } from '../workspace/tabs';
import { GuestWatches } from '../workspace/guest-watches';
import { OutsideWatches } from '../workspace/outside-watches';
import type { DirectServer } from './adapter';
import { directServerFor, directServerOf, endingOf, type Family } from './families';

interface PendingChange extends DiskChange {
  /** When the editor's watcher announced it. */
  noticedAt?: number;
}

const MAX_PENDING = 1000;

/** Closes the gap between a write on disk and a language server's knowing of it. */
export class Freshness implements Disposable {
  private readonly store = new DisposableStore();
  private readonly watchers = new Map<string, DiskWatcher>();
  private readonly guests = this.store.add(new GuestWatches((uri, kind) => this.notice(uri, kind)));
  private readonly pending = new RecentMap<string, PendingChange>(MAX_PENDING);
  private readonly noticed = new Emitter();
  /** The true language of each document that is hidden from its server. */
  private readonly hidden = new WeakMap<vscode.TextDocument, string>();
  private isListening = false;
  /** The servers that have new sources since they last read their projects. */
  private readonly created = new Map<DirectServer, { isInNewFolder: boolean }>();

  /** For each ending, the last change that fell out of the full queue before its server had it. */
  private readonly lost = new Map<string, string>();
  private readonly written = new Emitter<string>();

  readonly onDidWrite = this.written.event;

  constructor(private readonly history: History) {}

  /** Resolves once the family's server has all that is on disk, or the result says otherwise. */
  async catchUp(result: ResultBuilder, family: Family): Promise<void> {
    result.caughtUpAt = Date.now();
    const folders = vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [];
    this.watch([...folders, ...this.guests.update()]);
    await Promise.all([...this.watchers.values()].map((watcher) => watcher.drain()));
    await this.recoverLost(result, family);
    await this.deliverChanges(result, family);
    const documents = loadedDocuments().filter(({ fileName }) => family.isSource(fileName));
    await Promise.all(documents.map((document) => this.update(result, document)));

    const { direct } = family;
    if (direct && this.created.get(direct)?.isInNewFolder)
      await this.reloadForNewFiles(result, direct);
  }

  /** When one of the family's files, other than this one, last changed. */
  lastChange(family: Family, except?: string): number {
    return this.history.lastChange(
      (file) =>
        file !== except &&
        (family.isSource(file) || family.isConfiguration(file) || file.endsWith(path.sep)),
    );
  }

  /** Whether `lastChange` knows of every change under the folder. */
  seesAllOf(folder: string): boolean {
    return [...this.watchers].some(([root, { seesAll }]) => seesAll && isInside(folder, root));
  }

  /** Whether the file was written so lately, and so out of sight, that its server may not know. */
  mayBeUnnoticed(file: string): boolean {
    if (this.seesAllOf(file)) return false;
    const writtenAt = statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0;
    return writtenAt + DELAY_MS.notice > Date.now();
  }

  /** Whether the file was written just before this time, in a folder that we do not watch. */
  isUnheardOf(file: string, at: number): boolean {
    if ([...this.watchers.values()].some((watcher) => watcher.sees(file))) return false;
    const writtenAt = statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0;
    return writtenAt + DELAY_MS.usualNotice + DELAY_MS.relay.usual > at;
  }

  /**
   * A server can miss a new file, above all in a new folder, and then leaves imports of
   * it unresolved for good. Resolves to false if there is no such file, so nothing was reloaded.
   */
  async reloadForNewFiles(result: ResultBuilder, server: DirectServer): Promise<boolean> {
    if (!this.created.delete(server)) return false;
    await server.reload(result);
    return true;
  }

  dispose(): void {
    this.store.dispose();
    for (const watcher of this.watchers.values()) watcher.dispose();
  }

  /** A full queue means that anything may have changed. */
  private async recoverLost(result: ResultBuilder, family: Family): Promise<void> {
    const lost = [...this.lost].filter(
      ([, it]) => family.isSource(it) || family.isConfiguration(it),
    );
    if (lost.length === 0) return;
    // The editor announces changes in order, so those that were lost come before these.
    const later = [...this.pending.values()];
    const isAnnounced = (): boolean => later.every(({ noticedAt }) => noticedAt);
    const left = Math.max(...later.map(({ at }) => at)) + DELAY_MS.notice - Date.now();
    await result.until(this.noticed.event, isAnnounced, left);
    await elapse(family.relayMs, undefined, { signal: result.call.signal });
    await directServerOf(family.languageIds[0]!)?.reload(result);
    for (const [ending] of lost) this.lost.delete(ending);
  }

  /** Loading a file hands its text to the server at once. All else goes by the editor's watcher. */
  private async deliverChanges(result: ResultBuilder, family: Family): Promise<void> {
    const changes = [...this.pending.values()].filter(
      ({ file, isFolder, noticedAt = Infinity }) =>
        noticedAt + family.relayMs > Date.now() &&
        // The editor may never announce a folder that went and came back, as in a build.
        (isFolder ? !stampOf(file) : family.isSource(file) || family.isConfiguration(file)),
    );
    const sources = changes.filter(({ file, kind }) => kind !== 'deleted' && family.isSource(file));
    const toLoad = sources.length <= LOADS_AT_ONCE ? sources : [];
    const isLoadEnough = (change: PendingChange): boolean =>
      change.kind === 'modified' &&
      toLoad.includes(change) &&
      (!family.needsNoticeFirst || loadedDocument(vscode.Uri.file(change.file)) !== undefined);
    const toAwait = changes.filter((change) => !isOverdue(change) && !isLoadEnough(change));
    // A server may ignore the announcement of a file that is loaded already, and its imports stay unresolved.
    if (toAwait.length > 0) await this.awaitNotice(result, toAwait, family.relayMs);
    await Promise.allSettled(toLoad.map(({ file }) => loadDocument(result, vscode.Uri.file(file))));
    for (const change of this.pending.values()) {
      const isDone = change.noticedAt !== undefined || changes.includes(change);
      if (isDone && isOverdue(change)) this.pending.delete(change.file);
    }
  }

  private async awaitNotice(
    result: ResultBuilder,
    changes: readonly PendingChange[],
    relayMs: number,
  ): Promise<void> {
    const { signal } = result.call;
    const current = (): PendingChange[] =>
      changes.flatMap(({ file }) => this.pending.get(file) ?? []);
    const unnoticed = (): PendingChange[] => current().filter(({ noticedAt }) => !noticedAt);
    const deadline = Math.max(...changes.map(({ at }) => at)) + DELAY_MS.notice;
    await result.until(this.noticed.event, () => unnoticed().length === 0, deadline - Date.now());
    if (unnoticed().length > 0) {
      const files = result.names(unnoticed().map(({ file }) => file));
      result.blocker('may be stale', `the editor has not yet noticed the change to ${files}`);
    }
    // Language clients relay announcements on a timer of their own, and give no sign when it has run.
    const relayedAt = Math.max(...current().map(({ noticedAt = 0 }) => noticedAt)) + relayMs;
    if (relayedAt > Date.now()) await elapse(relayedAt - Date.now(), undefined, { signal });
  }

  /** A document outlives its file by minutes, and to a server the file would exist for as long. */
  private async update(result: ResultBuilder, document: vscode.TextDocument): Promise<void> {
    const { uri, languageId } = document;
    if (stampOf(document.fileName)) {
      await this.unhide(document);
      await refresh(result, document);
    } else if (tabsOf(uri).length > 0) {
      result.caveat(
        'may be stale',
        `${result.path(uri)} is deleted, but counts while its tab is open`,
      );
    } else if (!this.hidden.has(document)) {
      this.hidden.set(document, languageId);
      await hideFromServers(document);
    }
  }

  private async unhide(document: vscode.TextDocument): Promise<void> {
    const languageId = this.hidden.get(document);
    if (!languageId) return;
    await setLanguage(document, languageId);
    this.hidden.delete(document);
  }

  private watch(folders: readonly string[]): void {
    if (!this.isListening) this.listen();
    for (const [folder, watcher] of this.watchers) {
      if (folders.includes(folder)) continue;
      watcher.dispose();
      this.watchers.delete(folder);
    }
    for (const folder of folders) {
      if (this.watchers.has(folder)) continue;
      this.watchers.set(folder, new DiskWatcher(folder, (change) => this.record(change)));
    }
  }

  private listen(): void {
    this.isListening = true;
    const { workspace, window } = vscode;
    this.store.add(new OutsideWatches());
    const watcher = this.store.add(workspace.createFileSystemWatcher('**/*'));
    this.store.add(watcher.onDidCreate((uri) => this.notice(uri, 'created')));
    this.store.add(watcher.onDidChange((uri) => this.notice(uri, 'modified')));
    this.store.add(watcher.onDidDelete((uri) => this.notice(uri, 'deleted')));
    this.store.add(
      window.onDidChangeVisibleTextEditors((editors) => {
        for (const { document } of editors) void this.unhide(document);
      }),
    );
  }

  private record(change: DiskChange): void {
    const { file, at, isEarlier } = change;
    this.history.noteChange(change.isFolder ? file + path.sep : file);
    const server = change.kind === 'created' && !isEarlier && directServerFor(file);
    if (server && !this.created.get(server)?.isInNewFolder) {
      this.created.set(server, { isInNewFolder: change.isInNewFolder === true });
    }
    if (!isEarlier) this.written.fire(file);
    const earlier = this.pending.get(file);
    if (!earlier && this.pending.size >= MAX_PENDING) {
      const oldest = this.pending.values().next().value!;
      const isRelayed = (oldest.noticedAt ?? Infinity) + DELAY_MS.relay.usual < at;
      if (!isRelayed) this.lost.set(endingOf(oldest.file), oldest.file);
    }
    const isNew = earlier?.kind === 'created' && !earlier.noticedAt;
    if (isNew && change.kind === 'deleted') {
      // The editor may never announce a file that came and went.
      this.pending.delete(file);
      this.noticed.fire();
      return;
    }
    const isBeingRelayed =
      earlier?.kind === 'created' && at < (earlier.noticedAt ?? at) + DELAY_MS.usualNotice;
    const kind = change.kind === 'modified' && isBeingRelayed ? 'created' : change.kind;
    const noticedAt = isEarlier ? at + DELAY_MS.usualNotice : undefined;
    this.pending.set(file, { ...change, kind, noticedAt });
  }

  private notice(uri: vscode.Uri, kind: DiskChange['kind']): void {
    const own = this.pending.get(uri.fsPath);
    // A folder's coming or going is announced in place of its files'.
    const mayBeFolder = kind !== 'modified' && own?.isFolder !== false;
    const prefix = uri.fsPath + path.sep;
    const inside = mayBeFolder
      ? [...this.pending.values()].filter(({ file }) => file.startsWith(prefix))
      : [];
    for (const change of own ? [own, ...inside] : inside) {
      if ((kind === 'deleted') === (change.kind === 'deleted')) change.noticedAt ??= Date.now();
    }
    this.noticed.fire();
  }
}

/** If the editor has not announced it by now, it is not watching that place. */
function isOverdue({ at }: DiskChange): boolean {
  return at + DELAY_MS.notice <= Date.now();
}
