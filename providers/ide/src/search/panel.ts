import { isInFilterBox, type Typing } from '@vscode-mcp/editor-kit';
import { inert } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import type { ResultBuilder } from '../result-builder';

interface PanelQuery {
  readonly query: string;
  readonly replace?: string;
  readonly is_regex?: boolean;
  readonly case_sensitive?: boolean;
  readonly include?: string;
  readonly exclude?: string;
}

const MAX_QUOTED = 80;

/** The panel always takes the keyboard, so a person who is at work gets a button for it. */
export async function showPanel(
  result: ResultBuilder,
  typing: Typing,
  search: PanelQuery,
): Promise<void> {
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand('workbench.action.findInFiles', {
      query: search.query,
      replace: search.replace,
      isRegex: search.is_regex ?? false,
      isCaseSensitive: search.case_sensitive ?? false,
      matchWholeWord: false,
      filesToInclude: search.include ?? '',
      filesToExclude: search.exclude ?? '',
      showIncludesExcludes: Boolean(search.include || search.exclude),
      useExcludeSettingsAndIgnoreFiles: true,
      onlyOpenEditors: false,
      triggerSearch: true,
    });
  if (!typing.isAtWork && !(await isInFilterBox())) return void (await result.wait(open()));
  const offer = `${inert(result.call.client.name, MAX_QUOTED)} searched for "${inert(search.query, MAX_QUOTED)}".`;
  void vscode.window
    .showInformationMessage(offer, 'Show in Search')
    .then((choice) => choice && open());
  result.remark('the person is at work, so they were offered a button that opens the search panel');
}
