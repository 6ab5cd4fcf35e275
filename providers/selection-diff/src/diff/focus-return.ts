import { isAgentsTerminal, onDidClick, onDidPressKey } from '@vscode-mcp/editor-kit';
import { DisposableStore } from '@vscode-mcp/base';
import { setImmediate } from 'node:timers/promises';
import * as vscode from 'vscode';
import { RECENT_USE_MS } from '../delays';
import { lastKeyAt } from './last-key';
import { activeTab, diffIdOf, diffIdOfTab, focusGroup } from './workbench';

/**
 * Gives the keyboard back to where the person was before they went into a proposal. No API tells
 * where that was, so the latest sign of them decides: in an editor, or in a terminal.
 */
export class FocusReturn extends DisposableStore {
  private inEditorAt = 0;
  private inTerminalAt = 0;
  private column?: vscode.ViewColumn;

  /** @param isReviewing Editors then also become active as proposals come and go. */
  constructor(isReviewing: () => boolean) {
    super();
    const { window } = vscode;
    const inEditor = (editor: vscode.TextEditor | undefined): void => {
      if (editor?.viewColumn && !diffIdOf(editor.document.uri)) this.inEditorAt = Date.now();
    };
    const inTerminal = (terminal: vscode.Terminal | undefined): void => {
      if (terminal && terminal === personsTerminal()) this.inTerminalAt = Date.now();
    };
    this.add(onDidPressKey(inEditor));
    this.add(onDidClick(inEditor));
    this.add(window.onDidChangeActiveTextEditor((editor) => isReviewing() || inEditor(editor)));
    this.add(window.onDidChangeActiveTerminal(inTerminal));
    this.add(window.onDidStartTerminalShellExecution(({ terminal }) => inTerminal(terminal)));
  }

  /** Call it at each change of layout. */
  noteGroup(): void {
    const tab = activeTab();
    if (tab && !diffIdOfTab(tab)) this.column = tab.group.viewColumn;
  }

  /** Decides now, and gives the function that moves the keyboard once the proposal has closed. */
  async find(proposedAt: number): Promise<() => Promise<void>> {
    const { column, inEditorAt, inTerminalAt } = this;
    const groupCount = vscode.window.tabGroups.all.length;
    const terminal = personsTerminal();
    if (terminal) {
      // The id of a terminal that has no process never comes.
      const pid = await Promise.race([terminal.processId, setImmediate(undefined)]);
      const keyAt = (await lastKeyAt(pid)) ?? proposedAt - RECENT_USE_MS;
      if (Math.max(inTerminalAt, keyAt) >= inEditorAt) return async () => terminal.show();
    }
    // When a group closes, the editor makes the one that was used before it active.
    return () => focusGroup(vscode.window.tabGroups.all.length < groupCount ? undefined : column);
  }
}

/** Agents type into their own terminals, which therefore tell nothing of the person. */
function personsTerminal(): vscode.Terminal | undefined {
  const terminal = vscode.window.activeTerminal;
  return terminal && isAgentsTerminal(terminal) ? undefined : terminal;
}
