import type { Disposable } from '@vscode-mcp/api';
import { DisposableStore, errorCode, messageOf } from '@vscode-mcp/kit';
import { watch } from 'node:fs';
import path from 'node:path';
import type { Reporter } from '../window';
import { readConfigFile } from './config-file';
import type { Folder, Source } from './definitions';

/** The weaker first. */
const FILE_NAMES = ['.mcp.json', '.vscode-mcp/mcp.json'];

export interface FileSource extends Source {
  readonly file: string;
  /** While it is broken, `servers` stays as it was last read. */
  readonly problem?: string;
}

/** The configuration files of the workspace's folders. */
export class FolderFiles implements Disposable {
  sources: readonly FileSource[] = [];
  private watchers = new DisposableStore();

  constructor(
    private readonly reporter: Reporter,
    private readonly onTouched: () => void,
  ) {}

  async read(folders: readonly Folder[]): Promise<void> {
    // Before reading, so that no change falls between the two.
    this.watch(folders);
    const reads = folders.flatMap((folder) =>
      FILE_NAMES.map((name) => {
        const label = folders.length > 1 ? `${folder.name}/${name}` : name;
        return this.readOne({ label, folder, file: path.join(folder.path, name), servers: {} });
      }),
    );
    this.sources = await Promise.all(reads);
  }

  dispose(): void {
    this.watchers.dispose();
  }

  private async readOne(empty: FileSource): Promise<FileSource> {
    const earlier = this.sources.find(({ file }) => file === empty.file);
    try {
      const { servers, warnings } = await readConfigFile(empty.file);
      for (const warning of warnings) this.reporter.log(`${empty.label}: ${warning}`, 'warning');
      return { ...empty, servers };
    } catch (error) {
      const problem = `${empty.label}: ${messageOf(error)}`;
      if (problem !== earlier?.problem) this.reporter.log(problem, 'error');
      // Once until it is mended: with auto-save, each pause in typing breaks it in a new place.
      if (!earlier?.problem) this.reporter.alert(`Cannot read ${problem}`);
      return { ...empty, servers: earlier?.servers ?? {}, problem };
    }
  }

  /**
   * The editor's watcher starts late and obeys `files.watcherExclude`, which a repository sets.
   * These are made anew at each read, because a watched folder or file may have been replaced.
   */
  private watch(folders: readonly Folder[]): void {
    const earlier = this.watchers;
    if (earlier.isDisposed) return;
    this.watchers = new DisposableStore();
    for (const folder of folders) {
      this.watchPath(folder.path, ['.mcp.json', '.vscode-mcp']);
      this.watchPath(path.join(folder.path, '.vscode-mcp'), ['mcp.json']);
      // A file that is a link changes without its folder knowing.
      for (const name of FILE_NAMES) this.watchPath(path.join(folder.path, name));
    }
    earlier.dispose();
  }

  private watchPath(target: string, names?: readonly string[]): void {
    try {
      const watcher = watch(target, { persistent: false }, (_event, name) => {
        if (!names || !name || names.includes(name)) this.onTouched();
      });
      watcher.on('error', () => watcher.close());
      this.watchers.defer(() => watcher.close());
    } catch (error) {
      if (['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '')) return;
      const advice = 'Run "Reload External Servers" after changing it.';
      this.reporter.log(`Cannot watch ${target}: ${messageOf(error)}. ${advice}`, 'warning');
    }
  }
}
