// The editor saves every file before a task or another extension's debug session, and only a
// setting stops it. So while the person has unsaved text, that setting is off for the start.
import type { CallContext, Disposable } from '@vscode-mcp/api';
import { unsavedFiles } from '@vscode-mcp/editor-kit';
import { SerialQueue, someOf } from '@vscode-mcp/base';
import * as vscode from 'vscode';

const HELD_SETTINGS = 'heldSettings';
const OFF = { 'task.saveBeforeRun': 'never', 'debug.saveBeforeStart': 'none' };
type Setting = keyof typeof OFF;

/** What to put back, kept in case the window dies first. `null` stands for no value. */
interface StoredSettings {
  readonly version: 1;
  readonly values: Partial<Record<Setting, string | null>>;
}

/** @param what Such as `the tests ran`. */
export function noteUnsaved(what: string, call: CallContext): string | false {
  const files = unsavedFiles().map(({ uri }) => uri.fsPath);
  return files.length > 0 && `[${what} without the unsaved changes in ${listOf(files, call)}]`;
}

export function noteSaving(saved: ReadonlySet<string>, call: CallContext): string | false {
  return (
    saved.size > 0 &&
    `[the editor saved the user's unsaved files first, as its settings say: ${listOf([...saved], call)}]`
  );
}

function listOf(files: readonly string[], call: CallContext): string {
  return someOf(files.map(call.displayPath), 10).join(', ');
}

export class SaveGuard {
  private holders = 0;
  private readonly turns = new SerialQueue();

  constructor(private readonly storage: vscode.Memento) {
    void this.inTurn(() => this.restore());
  }

  /**
   * Keeps files unsaved during `start`, unless the workspace's own settings say otherwise.
   * @param saved Receives those that were saved all the same.
   * @throws If the editor would ask the person.
   */
  async keepDuring<T>(setting: Setting, saved: Set<string>, start: () => Promise<T>): Promise<T> {
    const hasDirtyTab = vscode.window.tabGroups.all.some(({ tabs }) => tabs.some((t) => t.isDirty));
    this.holders++;
    let listener: Disposable | undefined;
    try {
      if (hasDirtyTab) await this.inTurn(() => this.turnOff(setting));
      if (hasDirtyTab && vscode.workspace.getConfiguration().get(setting) === 'prompt') {
        throw new Error(
          `The editor would ask the user whether to save their files (${setting}), so nothing ran. Ask them to save.`,
        );
      }
      listener = vscode.workspace.onDidSaveTextDocument(({ uri }) => {
        if (uri.scheme === 'file') saved.add(uri.fsPath);
      });
      return await start();
    } finally {
      listener?.dispose();
      this.holders--;
      await this.inTurn(() => this.restore());
    }
  }

  private get held(): StoredSettings['values'] {
    const stored = this.storage.get<StoredSettings>(HELD_SETTINGS);
    return stored?.version === 1 ? stored.values : {};
  }

  /** A write fails while the settings file is unsaved or broken. What is then saved is reported. */
  private inTurn(change: () => Promise<void>): Promise<void> {
    return this.turns.take(change).catch(() => undefined);
  }

  private async turnOff(setting: Setting): Promise<void> {
    const settings = vscode.workspace.getConfiguration();
    const { globalValue = null, workspaceValue } = settings.inspect<string>(setting) ?? {};
    if (workspaceValue !== undefined || globalValue === OFF[setting]) return;
    const values = { ...this.held, [setting]: globalValue };
    await this.storage.update(HELD_SETTINGS, { version: 1, values } satisfies StoredSettings);
    await settings.update(setting, OFF[setting], true);
  }

  private async restore(): Promise<void> {
    const held = Object.entries(this.held);
    if (this.holders > 0 || held.length === 0) return;
    for (const [setting, value] of held) {
      const settings = vscode.workspace.getConfiguration();
      if (settings.inspect(setting)?.globalValue !== OFF[setting as Setting]) continue;
      await settings.update(setting, value ?? undefined, true);
    }
    await this.storage.update(HELD_SETTINGS, undefined);
  }
}
