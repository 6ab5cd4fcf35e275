import type { ConsentAnswer, ConsentRequest } from '@vscode-mcp/api';
import { inert, visible } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { dialogPages } from './internals/dialog-pages';
import { dialogsFitScreen, isShownOnWindows } from './internals/dialogs';

interface Button extends vscode.MessageItem {
  readonly answer: ConsentAnswer | 'next';
}

/** One dialog. Its buttons come besides the two that refuse. */
interface ConsentDialog {
  readonly detail: string;
  readonly buttons: readonly Button[];
}

const NOT_NOW: Button = { title: 'Not Now', answer: 'later' };
const NEVER: Button = { title: 'Never Here', answer: 'never' };
const SHOW_PAGES: Button = { title: 'Show Pages', answer: 'next' };
const NEXT_PAGE: Button = { title: 'Next Page', answer: 'next' };

export async function askConsent(request: ConsentRequest): Promise<ConsentAnswer> {
  for (const { detail, buttons } of stepsOf(request)) {
    const choice = await vscode.window.showWarningMessage(
      inert(request.message, 500),
      { modal: true, detail },
      ...safelyOrdered(buttons),
    );
    if (choice?.answer !== 'next') return choice?.answer ?? 'later';
  }
  return 'later';
}

function stepsOf(request: ConsentRequest): ConsentDialog[] {
  const detail = visible(request.detail);
  const grant: Button = { title: request.action, answer: 'granted' };
  const pages = dialogPages(detail);
  if (pages.length === 1) return [{ detail, buttons: [grant] }];

  const paged = pages.map((page, at) => ({
    detail: `Page ${at + 1} of ${pages.length}\n\n${page}`,
    buttons: [at === pages.length - 1 ? grant : NEXT_PAGE],
  }));
  // In a browser the mouse wheel does not scroll a dialog, so the pages are on offer here too.
  const whole = {
    detail: `This is ${pages.length} pages long. Scroll or choose ${SHOW_PAGES.title} to read it all.\n\n${detail}`,
    buttons: [grant, SHOW_PAGES],
  };
  return dialogsFitScreen() ? [whole, ...paged] : paged;
}

/**
 * The dialog takes the keys that the person is typing, so the first button, which has the focus,
 * does not grant. Nor does the one that a Tab reaches: on Windows the second, elsewhere the last.
 */
function safelyOrdered(buttons: readonly Button[]): Button[] {
  return isShownOnWindows() ? [NOT_NOW, NEVER, ...buttons] : [NOT_NOW, ...buttons, NEVER];
}
