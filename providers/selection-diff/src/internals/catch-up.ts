import { marker, TIMED_OUT, within } from '@vscode-mcp/kit';
import * as vscode from 'vscode';

const TIMEOUT_MS = 3000;
export const STALE = `${marker('may be stale', 'the editor window does not respond')}\n`;

/**
 * The window's messages arrive in order, so after one round trip every earlier key press and
 * click is known here.
 * @returns Whether the window answered in time.
 */
export async function catchUp(): Promise<boolean> {
  return (await within(vscode.commands.executeCommand('noop'), TIMEOUT_MS)) !== TIMED_OUT;
}
