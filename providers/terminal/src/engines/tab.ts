import { AGENTS_ICON, Typing } from '@vscode-mcp/editor-kit';
import * as vscode from 'vscode';

const ours = new WeakSet<vscode.Terminal>();
/** The editor lists a tab for a moment after we have closed it. */
const closing = new WeakSet<vscode.Terminal>();

export const typing = new Typing();

/** Opens a tab that a reload does not restore, and leaves the keyboard where it is. */
export function openTab(
  options: vscode.TerminalOptions | vscode.ExtensionTerminalOptions,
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
  // No API tells where the keyboard is. Showing a tab would take it from another terminal, an
  // agent's included, or from the Debug Console.
  // And the panel would push the line that the person is typing out of its place.
  if (isFirst && !typing.isTyping() && !vscode.debug.activeDebugSession) tab.show(true);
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
