// The editor saves every file before a task, or another extension's debug session, unless a setting
// says otherwise. So for the moment of an agent's start, that setting is overridden in memory.
import type { CallContext, Preparation } from '@vscode-mcp/api';
import { someOf, TIMED_OUT, within } from '@vscode-mcp/base';
import { unsavedFiles } from '@vscode-mcp/editor-kit';
import * as vscode from 'vscode';
import { WINDOW_ANSWER_MS } from '../delays';
import { canSetInMemory, setInMemory } from '../internals/memory-settings';
import { IS_OVERRIDING } from './state-keys';

const OFF = { 'task.saveBeforeRun': 'never', 'debug.saveBeforeStart': 'none' };
type Setting = keyof typeof OFF;

/** What makes the editor save, and the settings that rule it. A test's session may start a task. */
const SETTINGS = {
  task: ['task.saveBeforeRun'],
  'debug session': ['task.saveBeforeRun', 'debug.saveBeforeStart'],
} satisfies Record<string, Setting[]>;
export type SavingStart = keyof typeof SETTINGS;

/** The files that the editor will save for a start, because nothing can stop it. */
export interface SavePlan {
  readonly start?: SavingStart;
  readonly files: readonly string[];
}

export async function planSaves(start: SavingStart | undefined): Promise<SavePlan> {
  const files = unsavedPaths();
  const settings = vscode.workspace.getConfiguration();
  const isSafe =
    !start ||
    files.length === 0 ||
    SETTINGS[start].every((setting) => settings.get(setting) === OFF[setting]) ||
    (await answered(canSetInMemory()));
  return { start, files: isSafe ? [] : files };
}

export function askToSave({ files }: SavePlan, call: CallContext): Pick<Preparation, 'mustAsk'> {
  if (files.length === 0) return {};
  return { mustAsk: `The editor will first save your unsaved changes in ${listOf(files, call)}` };
}

/** @throws If the editor would now save a file that the person was not asked about. */
export async function assertSavesAsPlanned({ start, files }: SavePlan): Promise<void> {
  if ((await planSaves(start)).files.every((file) => files.includes(file))) return;
  throw new Error(
    'The editor would save what the user has just typed, so nothing ran. Call again.',
  );
}

/** @param what Such as `the tests ran`. */
export function noteUnsaved(what: string, call: CallContext): string | false {
  const files = unsavedPaths();
  return files.length > 0 && `[${what} without the unsaved changes in ${listOf(files, call)}]`;
}

export function noteSaving(saved: ReadonlySet<string>, call: CallContext): string | false {
  return (
    saved.size > 0 && `[the user's unsaved files were saved first: ${listOf([...saved], call)}]`
  );
}

/** Keeps the person's files unsaved while agents start things. */
export class UnsavedWork {
  private readonly holds = new Map<Setting, number>();

  constructor(private readonly storage: vscode.Memento) {
    if (storage.get(IS_OVERRIDING)) void this.release(SETTINGS['debug session']);
  }

  /** @param saved Receives the files that were saved all the same, as by a test extension. */
  async keepDuring<T>(what: SavingStart, saved: Set<string>, start: () => Promise<T>): Promise<T> {
    const settings = SETTINGS[what];
    for (const setting of settings) this.holds.set(setting, (this.holds.get(setting) ?? 0) + 1);
    const note = ({ uri }: { uri: vscode.Uri }): void => {
      if (uri.scheme === 'file') saved.add(uri.fsPath);
    };
    const listeners = vscode.Disposable.from(
      vscode.workspace.onDidSaveTextDocument(note),
      vscode.workspace.onDidSaveNotebookDocument(note),
    );
    try {
      await answered(this.override());
      return await start();
    } finally {
      listeners.dispose();
      for (const setting of settings) this.holds.set(setting, this.holds.get(setting)! - 1);
      void this.release(settings);
    }
  }

  /** Call it again when a debug session begins, for the editor then drops every override. */
  async override(): Promise<void> {
    if (!(await canSetInMemory())) return;
    void this.storage.update(IS_OVERRIDING, true);
    await Promise.all(this.held.map((setting) => setInMemory(setting, OFF[setting])));
  }

  private get held(): Setting[] {
    return [...this.holds].flatMap(([setting, count]) => (count > 0 ? setting : []));
  }

  private async release(settings: readonly Setting[]): Promise<void> {
    if (!(await canSetInMemory())) return;
    const free = settings.filter((setting) => !this.held.includes(setting));
    await Promise.allSettled(free.map((setting) => setInMemory(setting, undefined)));
    if (this.held.length === 0) await this.storage.update(IS_OVERRIDING, undefined);
  }
}

async function answered<T>(request: Promise<T>): Promise<T> {
  const answer = await within(request, WINDOW_ANSWER_MS);
  if (answer !== TIMED_OUT) return answer;
  throw new Error('The editor window does not respond, so nothing ran. Try again.');
}

function unsavedPaths(): string[] {
  return unsavedFiles().map(({ uri }) => uri.fsPath);
}

function listOf(files: readonly string[], call: CallContext): string {
  return someOf(files.map(call.displayPath), 10).join(', ');
}
