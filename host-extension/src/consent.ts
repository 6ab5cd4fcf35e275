import type { ConsentAnswer, ConsentRequest } from '@vscode-mcp/api';
import { inert, visible } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import { dialogPages } from './dialog-pages';

interface Button extends vscode.MessageItem {
  readonly answer: ConsentAnswer | 'next';
}

const NOT_NOW: Button = { title: 'Not Now', answer: 'later' };
const NEVER: Button = { title: 'Never Here', answer: 'never' };
const NEXT_PAGE: Button = { title: 'Next Page', answer: 'next' };

/** Nothing can be granted before all of the detail could be read. */
export async function askConsent(request: ConsentRequest): Promise<ConsentAnswer> {
  const message = inert(request.message, 500);
  const detail = visible(request.detail);
  const grant: Button = { title: request.action, answer: 'granted' };
  const pages = dialogPages(detail);
  const isPaged = pages.length > 1 && !dialogsScroll();

  for (const [at, page] of (isPaged ? pages : [detail]).entries()) {
    const hint = isPaged ? `Page ${at + 1} of ${pages.length}.` : 'Read to the end: it may scroll.';
    const onward = isPaged && at < pages.length - 1 ? NEXT_PAGE : grant;
    const choice = await vscode.window.showWarningMessage(
      pages.length > 1 ? `${message} ${hint}` : message,
      { modal: true, detail: page },
      ...buttonsWith(onward),
    );
    if (choice?.answer !== 'next') return choice?.answer ?? 'later';
  }
  return 'later';
}

/**
 * The dialog takes the keys that the person is typing, so the first button, which has the focus,
 * does not grant. Nor does the one that a Tab reaches: on Windows the second, elsewhere the last.
 */
function buttonsWith(onward: Button): Button[] {
  const isWindows = process.platform === 'win32' || vscode.env.remoteName === 'wsl';
  return isWindows ? [NOT_NOW, NEVER, onward] : [NOT_NOW, onward, NEVER];
}

/** The editor's own dialog scrolls in 1.114 and not in 1.99. A native one may cut its text. */
function dialogsScroll(): boolean {
  const isOwnDialog =
    vscode.env.uiKind === vscode.UIKind.Web ||
    vscode.workspace.getConfiguration('window').get('dialogStyle') === 'custom';
  return isOwnDialog && vscode.version.localeCompare('1.114', 'en', { numeric: true }) >= 0;
}
