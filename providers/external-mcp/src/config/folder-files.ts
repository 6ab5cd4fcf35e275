import type { Disposable } from '@vscode-mcp/api';
import { DisposableStore, errorCode, messageOf } from '@vscode-mcp/base';
import { watch } from 'node:fs';
import path from 'node:path';
import { readConfigFile } from './config-file';
import type { Folder, ConfigSource } from './definitions';
import type { ConfigWindow } from './ports';

/** The weaker first, each with the minor version from which the editor starts its servers too. */
const FILES = { '.vscode/mcp.json': 99, '.mcp.json': 118, '.vscode-mcp/mcp.json': Infinity };
const SUBFOLDERS = ['.vscode', '.vscode-mcp'];

export interface FileSource extends ConfigSource {
  readonly file: string;
  /** While it is broken, `servers` stays as it was last read. */
  readonly problem?: string;
}

/** The configuration files of the workspace's folders. */
export class FolderFiles implements Disposable {
  sources: readonly FileSource[] = [];
  private watchers = new DisposableStore();

  constructor(
    private readonly window: ConfigWindow,
    private readonly onTouched: () => void,
  ) {}

  async read(folders: readonly Folder[], editorVersion = '1.0'): Promise<void> {
    const [major, minor] = editorVersion.split('.').map(Number);
    // Before reading, so that no change falls between the two.
    this.watch(folders);
    const reads = folders.flatMap((folder) =>
      Object.entries(FILES).map(([name, since]) => {
        const label = folders.length > 1 ? `${folder.name}/${name}` : name;
        const isRunByEditor = major! > 1 ? since < Infinity : minor! >= since;
        return this.readOne({
          label,
          folder,
          file: path.join(folder.path, name),
          servers: {},
          isRunByEditor,
        });
      }),
    );
    this.sources = await Promise.all(reads);
  }

  /** Until the next read. */
  watchAlso(file: string): void {
    this.watchPath(path.dirname(file), [path.basename(file)]);
    this.watchPath(file);
  }

  dispose(): void {
    this.watchers.dispose();
  }

  private async readOne(empty: FileSource): Promise<FileSource> {
    const earlier = this.sources.find(({ file }) => file === empty.file);
    try {
      const { servers, inputs, warnings } = await readConfigFile(empty.file);
      for (const warning of warnings) this.window.log(`${empty.label}: ${warning}`, 'warning');
      return { ...empty, servers, inputs };
    } catch (error) {
      const problem = `${empty.label}: ${messageOf(error)}`;
      if (problem !== earlier?.problem) this.window.log(problem, 'error');
      // Once until it is mended: with auto-save, each pause in typing breaks it in a new place.
      if (!earlier?.problem) this.window.alert(`Cannot read ${problem}`);
      return { ...empty, servers: earlier?.servers ?? {}, inputs: earlier?.inputs, problem };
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
      this.watchPath(folder.path, ['.mcp.json', ...SUBFOLDERS]);
      for (const name of SUBFOLDERS) this.watchPath(path.join(folder.path, name), ['mcp.json']);
      // A file that is a link changes without its folder knowing.
      for (const name of Object.keys(FILES)) this.watchPath(path.join(folder.path, name));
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
      this.window.log(`Cannot watch ${target}: ${messageOf(error)}. ${advice}`, 'warning');
    }
  }
}
