import { AGENTS_ICON, Typing } from '@vscode-mcp/editor-kit';
import * as vscode from 'vscode';
import type { PanelState } from '../internals/panel-state';

const ours = new WeakSet<vscode.Terminal>();
/** The editor lists a tab for a moment after we have closed it. */
const closing = new WeakSet<vscode.Terminal>();

export const typing = new Typing();

/** Opens a tab that a reload does not restore, and leaves the keyboard where it is. */
export function openTab(
  options: vscode.TerminalOptions | vscode.ExtensionTerminalOptions,
  panel: PanelState,
): vscode.Terminal {
  const { activeTerminal, terminals } = vscode.window;
  const isFirst = !activeTerminal || terminals.every((each) => closing.has(each));
  const tab = vscode.window.createTerminal({
    ...options,
    iconPath: AGENTS_ICON,
    isTransient: true,
    location: vscode.TerminalLocation.Panel,
  });
  ours.add(tab);
  // Showing a tab would replace what the panel shows, and take the keyboard from it. And opening
  // the panel would push the line that the person is typing out of its place.
  if (isFirst && panel.isFree && !typing.isTyping() && !vscode.debug.activeDebugSession)
    tab.show(true);
  return tab;
}

export function isAgentsTab(tab: vscode.Terminal): boolean {
  return ours.has(tab);
}

export function closeTab(tab: vscode.Terminal, notBefore?: Promise<void>): void {
  closing.add(tab);
  if (notBefore) void notBefore.then(() => tab.dispose());
  else tab.dispose();
}
