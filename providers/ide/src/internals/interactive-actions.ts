// The editor mixes its snippets and its chat into the code actions. Both need a person, and neither
// is marked as such on its way to an extension.
import type * as vscode from 'vscode';

const KINDS = /^refactor\.surround$|\.copilot\b/;
const COMMANDS =
  /^(inlineChat|github\.copilot|vscode\.editorChat|workbench\.action\.chat)\.|^editor\.action\.(insertSnippet|surroundWithSnippet)$/;

export function isSnippetOrChat(action: vscode.CodeAction | vscode.Command): boolean {
  const { command } = action;
  const id = typeof command === 'string' ? command : command?.command;
  const isOnlyCommand = !('edit' in action && action.edit);
  return (
    ('kind' in action && KINDS.test(action.kind?.value ?? '')) ||
    (isOnlyCommand && COMMANDS.test(id ?? ''))
  );
}
