import { childEnvironment, DisposableStore, isObject, SerialQueue } from '@vscode-mcp/base';
import { homedir } from 'node:os';
import path from 'node:path';
import { SAVE_SETTLE_MS } from '../delays';
import { defineServers, type Definition } from './definitions';
import { FolderFiles } from './folder-files';
import type { ConfigWindow } from './ports';

const SETTING = 'vscode-mcp.mcpServers';

export interface ConfigProblem {
  readonly message: string;
  readonly label: string;
  readonly file?: string;
}

/** What the sources say now. Nothing is read or watched before the first `read`. */
export class Configuration extends DisposableStore {
  definitions: readonly Definition[] = [];
  problems: readonly ConfigProblem[] = [];
  private readonly files: FolderFiles;
  private readonly reads = new SerialQueue();
  private isInUse = false;
  private settling?: NodeJS.Timeout;

  constructor(
    private readonly window: ConfigWindow,
    private readonly onRead: () => void,
  ) {
    super();
    this.files = this.add(new FolderFiles(window, () => this.readSoon()));
    this.add(window.onDidChangeSettings(() => void (this.isInUse && this.read())));
    this.defer(() => clearTimeout(this.settling));
  }

  /** Reads take turns, so that an older one never has the last word. */
  read(): Promise<void> {
    this.isInUse = true;
    return this.reads.take(() => this.readNow());
  }

  private readSoon(): void {
    clearTimeout(this.settling);
    this.settling = setTimeout(() => void this.read(), SAVE_SETTLE_MS);
  }

  private async readNow(): Promise<void> {
    const { folders, mcpServers, hubPort, editor } = this.window.settings();
    await this.files.read(folders, editor.version);
    if (this.isDisposed) return;

    const home = homedir();
    const servers = isObject(mcpServers) ? mcpServers : {};
    const setting = { label: 'user settings', folder: folders[0], servers };
    this.definitions = defineServers(setting, this.files.sources, {
      env: childEnvironment(),
      platform: process.platform,
      home,
      stateFolder: process.env.VSMCP_HOME || path.join(home, '.vscode-mcp'),
      hubPort,
      onEnvFile: (file) => this.files.watchAlso(file),
    });
    this.problems = [
      ...(isObject(mcpServers ?? {})
        ? []
        : [{ label: SETTING, message: `${SETTING} must be an object of servers by name.` }]),
      ...this.files.sources.flatMap(({ label, file, problem }) =>
        problem ? [{ label, file, message: problem }] : [],
      ),
    ];
    this.onRead();
  }
}
