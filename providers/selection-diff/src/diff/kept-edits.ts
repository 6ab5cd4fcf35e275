import { inert } from '@vscode-mcp/base';
import * as vscode from 'vscode';

const MAX_KEPT = 10;
const REOPEN = 'Open My Edits';

interface KeptEdit extends vscode.QuickPickItem {
  readonly content: string;
  readonly language: string;
}

/** The person's edits to proposals that closed without being accepted, until the window closes. */
export class KeptEdits implements vscode.Disposable {
  private kept: KeptEdit[] = [];
  private readonly command = vscode.commands.registerCommand('vscode-mcp.reopenDiffEdits', () =>
    this.choose(),
  );

  /** @param why What became of the proposal, as in "was rejected". */
  keep(path: string, why: string, document: vscode.TextDocument, content: string): void {
    const edits = {
      label: inert(path),
      description: `${why} at ${new Date().toLocaleTimeString()}`,
      content,
      language: document.languageId,
    };
    this.kept = [edits, ...this.kept].slice(0, MAX_KEPT);
    void vscode.window
      .showInformationMessage(
        `The proposal for ${edits.label} ${why}. Your edits are kept.`,
        REOPEN,
      )
      .then((choice) => choice && open(edits));
  }

  dispose(): void {
    this.command.dispose();
  }

  private async choose(): Promise<void> {
    if (this.kept.length === 0) {
      return void vscode.window.showInformationMessage(
        'No proposal has closed with edits of yours.',
      );
    }
    const placeHolder = 'Proposals that closed with edits of yours';
    const [only, other] = this.kept;
    const edits = other ? await vscode.window.showQuickPick(this.kept, { placeHolder }) : only;
    if (edits) await open(edits);
  }
}

async function open({ content, language }: KeptEdit): Promise<void> {
  const document = await vscode.workspace.openTextDocument({ content, language });
  await vscode.window.showTextDocument(document, { preview: false });
}
