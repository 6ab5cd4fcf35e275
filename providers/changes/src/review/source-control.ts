import { DisposableStore, inert } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { pathOf, turnState } from '../store/turn';
import type { Turns } from '../store/turns';
import { extentOf, shownFiles, titleOf } from '../summary';
import { isOpen, openIn, type Target } from './target';
import { sideUri } from './texts';

/** The turns that await review, in the Source Control view and in the gutter. It is there only while some do. */
export class SourceControl extends DisposableStore {
  private control?: vscode.SourceControl;
  private readonly groups = new Map<string, vscode.SourceControlResourceGroup>();

  constructor(private readonly turns: Turns) {
    super();
    this.add(turns.onDidChange(() => this.update()));
    this.defer(() => this.control?.dispose());
  }

  private update(): void {
    const open = this.turns.all.filter(
      (turn) => turnState(turn) === 'open' && turn.files.length > 0,
    );
    for (const [id, group] of this.groups) {
      if (!open.some((turn) => turn.id === id) && this.groups.delete(id)) group.dispose();
    }
    if (open.length === 0) this.control?.dispose();
    this.control = open.length === 0 ? undefined : (this.control ?? this.create());
    for (const turn of open.reverse()) {
      const label = `${inert(turn.client, 30)}: ${inert(titleOf(turn), 80)}`;
      const group =
        this.groups.get(turn.id) ??
        Object.assign(this.control!.createResourceGroup(turn.id, label), {
          target: { turnId: turn.id },
        });
      this.groups.set(turn.id, group);
      group.resourceStates = shownFiles(turn)
        .filter(isOpen)
        .map((file) => {
          const target: Target = { turnId: turn.id, path: file.path };
          return {
            target,
            resourceUri: vscode.Uri.file(pathOf(turn, file)),
            command: { title: 'Review', command: 'vscode-mcp.reviewFile', arguments: [{ target }] },
            decorations: { strikeThrough: !file.edits.at(-1)!.after, tooltip: extentOf(file) },
          };
        });
    }
  }

  private create(): vscode.SourceControl {
    // With a root, it could take git's place in the status bar.
    const control = vscode.scm.createSourceControl('vscode-mcp', "Agents' Changes");
    control.inputBox.visible = false;
    control.count = 0;
    control.quickDiffProvider = {
      provideOriginalResource: ({ scheme, fsPath }) =>
        scheme === 'file' && openIn(this.turns.all, fsPath).length > 0
          ? sideUri(fsPath, 'unreviewed')
          : undefined,
    };
    return control;
  }
}
