import type { Disposable } from '@vscode-mcp/api';
import { Deadline, DisposableStore } from '@vscode-mcp/kit';
import { setTimeout as elapse } from 'node:timers/promises';
import * as vscode from 'vscode';

const PAUSE_MS = 1000;
const RECENT_MS = 30_000;

/** The person's keys in text editors. Those in a terminal or an input box cannot be seen. */
export class Typing implements Disposable {
  private readonly store = new DisposableStore();
  private last?: { document: vscode.TextDocument; at: number };

  private clickedAt = 0;

  constructor() {
    this.store.add(
      vscode.window.onDidChangeTextEditorSelection(({ kind, textEditor: { document } }) => {
        if (kind === vscode.TextEditorSelectionChangeKind.Keyboard) {
          this.last = { document, at: Date.now() };
        } else if (kind === vscode.TextEditorSelectionChangeKind.Mouse) {
          this.clickedAt = Date.now();
        }
      }),
    );
  }

  /** Whether a key may come at any moment, in an editor or in a terminal. */
  get isLikely(): boolean {
    const { state, terminals } = vscode.window;
    if (!state.focused) return false;
    if (Math.max(this.clickedAt, this.last?.at ?? 0) + RECENT_MS > Date.now()) return true;
    return state.active && terminals.some((terminal) => terminal.state.isInteractedWith);
  }

  /** Whether the last key, in any document or in this one, came after that time. */
  private hasKeySince(time: number, document?: vscode.TextDocument): boolean {
    const { last } = this;
    return last !== undefined && last.at >= time && (document ?? last.document) === last.document;
  }

  /** Resolves to false if the typing, in any document or in this one, outlasts `timeoutMs`. */
  async pause(
    timeoutMs: number,
    signal: AbortSignal,
    document?: vscode.TextDocument,
  ): Promise<boolean> {
    const deadline = new Deadline(timeoutMs);
    while (this.hasKeySince(Date.now() - PAUSE_MS, document)) {
      if (deadline.isOver) return false;
      await elapse(this.last!.at + PAUSE_MS + 1 - Date.now(), undefined, { signal });
    }
    return true;
  }

  dispose(): void {
    this.store.dispose();
  }
}
