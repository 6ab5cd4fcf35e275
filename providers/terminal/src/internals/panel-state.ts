// No API tells whether the panel is open, or where the keyboard is. But a view's `when` clause can,
// and the editor has a command to toggle a view only while that holds. Our manifest has a hidden view
// for each question. Should the editor stop doing so, terminals open hidden, and the status bar offers them.
import { TIMED_OUT, within } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { PANEL_STATE_MS } from '../delays';

const ASKING = 'vscode-mcp.askingPanelState';

export interface PanelState {
  /** It is closed, and the keyboard is in no view's input box. */
  readonly isFree: boolean;
  /**
   * The keyboard may be in a filter box in the panel's title. The editor redraws that title whenever
   * its list of terminals changes, and the box then loses the keyboard.
   */
  readonly isFiltering: boolean;
}

interface KeyboardState {
  /** The panel is open, and the keyboard is in nothing that the editor knows, or in a webview. */
  readonly isNowhere: boolean;
}

export async function panelState(): Promise<PanelState & KeyboardState> {
  const { executeCommand, getCommands } = vscode.commands;
  // The window takes these in order, so the views are gone again before a menu could list them.
  const asked = Promise.all([
    executeCommand('setContext', ASKING, true),
    getCommands(true),
    executeCommand('setContext', ASKING, false),
  ]);
  const answer = await within(asked, PANEL_STATE_MS);
  if (answer === TIMED_OUT) return { isFree: false, isFiltering: false, isNowhere: false };
  const holds = (view: string): boolean =>
    answer[1].includes(`vscode-mcp.${view}.toggleVisibility`);
  // A view that comes and goes redraws the title too, so none does while they are filtering.
  return {
    isFree: holds('panelIsFree'),
    isFiltering: !holds('panelIsNotFiltering'),
    isNowhere: holds('keyboardIsNowhere'),
  };
}
