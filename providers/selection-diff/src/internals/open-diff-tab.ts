import * as vscode from 'vscode';

/** The workbench's `EditorActivation.RESTORE`: shows a group without making it the active one. */
const RESTORE_GROUP = 2;

/**
 * `vscode.diff` forwards to this command, but cannot pass `activation`. Without it a chosen group
 * becomes the active one, and the person's next Ctrl+S or Ctrl+W would act on the diff.
 * @throws In an editor that lacks the command, so that no proposal waits unseen.
 */
export async function openDiffTab(
  { sides, title }: { readonly sides: readonly vscode.Uri[]; readonly title: string },
  groupIndex: number,
  how: 'focused' | 'in front' | 'behind',
): Promise<void> {
  const group = vscode.window.tabGroups.all.find((each) => each.viewColumn === groupIndex + 1);
  const options = {
    pinned: true,
    // This asks for the text diff, also where a notebook or custom editor claims the file.
    override: 'default',
    ...(how !== 'focused' && { preserveFocus: true, activation: RESTORE_GROUP }),
    ...(how === 'behind' && { inactive: true, index: group?.tabs.length }),
  };
  await vscode.commands.executeCommand('_workbench.diff', ...sides, title, [groupIndex, options]);
}
