import type { Tool } from '@vscode-mcp/api';
import { defineTool, Optional } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { LineInput, readsFile } from '../inputs';
import type { Languages } from '../languages/languages';
import { ResultBuilder } from '../result-builder';
import { lineAt } from '../text/positions';
import { existingFile, linesOf } from '../workspace/documents';
import { tabsOf } from '../workspace/tabs';

class OpenInput extends LineInput {
  @Optional('from 1')
  end_line?: number;
}

export function openFileTool(languages: Languages): Tool {
  return defineTool({
    name: 'open_file',
    description:
      'Shows a file to the person, beside their own, at line or with line to end_line selected. Other tools do not need it.',
    effect: 'show',
    input: OpenInput,
    // What it selects, getSelection gives.
    prepare: readsFile,
    async run({ file, line, end_line: endLine }, call) {
      const result = new ResultBuilder(call);
      const uri = existingFile(result, file);
      if (endLine !== undefined && (line === undefined || endLine < line)) {
        throw new Error('end_line needs a line that is not after it.');
      }
      let selection: vscode.Range | undefined;
      if (line !== undefined) {
        const document = await languages.loadCurrent(result, uri);
        lineAt(linesOf(document), line);
        const width = endLine === undefined ? 0 : lineAt(linesOf(document), endLine).length;
        selection = new vscode.Range(line - 1, 0, (endLine ?? line) - 1, width);
      }
      languages.tabs.keep(uri);
      // Even with preserveFocus, an editor in the person's own group takes their typing away.
      const { activeTab } = vscode.window.tabGroups.activeTabGroup;
      const isShown = activeTab !== undefined && tabsOf(uri).includes(activeTab) && !selection;
      const viewColumn = activeTab ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
      const options = { selection, viewColumn, preserveFocus: true, preview: false };
      if (!isShown) await result.ask('vscode.open', uri, options);
      const lines = [line, endLine].filter(Boolean).join('-');
      return result.text(`Opened ${result.path(uri)}${lines && `:${lines}`}`);
    },
  });
}
