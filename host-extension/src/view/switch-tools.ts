import type { Runtime } from '@vscode-mcp/core';
import { SerialQueue } from '@vscode-mcp/base';
import * as vscode from 'vscode';

const switches = new SerialQueue();

/**
 * Edits the user's `disabledTools`, one click after another so that none undoes the last.
 * @throws If a glob or the workspace still disables one of them.
 */
export function switchTools(
  toolNames: () => Promise<string[]>,
  isOn: boolean,
  policy: Runtime['policy'],
): Promise<void> {
  return switches.take(async () => {
    const names = await toolNames();
    const config = vscode.workspace.getConfiguration('vscode-mcp');
    const others = [config.inspect<string[]>('disabledTools')?.globalValue ?? []]
      .flat()
      .filter((glob) => !names.includes(glob));
    await config.update(
      'disabledTools',
      isOn ? others : [...others, ...names],
      vscode.ConfigurationTarget.Global,
    );
    const stuck = isOn && names.find((name) => policy.isDisabled(name));
    if (stuck)
      throw new Error(
        `${stuck} is still off: a glob or this workspace names it in vscode-mcp.disabledTools. Edit that setting.`,
      );
  });
}
