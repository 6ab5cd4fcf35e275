import type { ConsentAnswer, ConsentRequest } from '@vscode-mcp/api';
import { inert, visible } from '@vscode-mcp/kit';
import * as vscode from 'vscode';

export async function askConsent({
  message,
  detail,
  action,
}: ConsentRequest): Promise<ConsentAnswer> {
  const choice = await vscode.window.showWarningMessage<
    vscode.MessageItem & { answer: ConsentAnswer }
  >(
    inert(message, 500),
    { modal: true, detail: visible(detail) },
    // The dialog takes the keys that the person is typing, and its first button has the focus.
    { title: 'Not Now', answer: 'later' },
    { title: action, answer: 'granted' },
    { title: 'Never Here', answer: 'never' },
  );
  return choice?.answer ?? 'later';
}
