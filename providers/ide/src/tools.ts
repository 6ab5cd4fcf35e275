import type { Tool } from '@vscode-mcp/api';
import type { DisposableStore } from '@vscode-mcp/kit';
import { runCommandTool } from './commands/tool';
import { Checker } from './diagnostics/checker';
import { diagnosticsTool } from './diagnostics/tool';
import { editTools } from './edits/tools';
import { Languages } from './languages/languages';
import { openFileTool } from './navigation/open-file';
import { navigationTools } from './navigation/tools';
import { searchTool } from './search/tool';
import { Freshness } from './workspace/freshness';
import type { History } from './workspace/history';

export function createTools(history: History, store: DisposableStore): Tool[] {
  const languages = new Languages(history, store.add(new Freshness(history)));
  const checker = new Checker(languages);
  return [
    diagnosticsTool(languages, checker),
    ...navigationTools(languages),
    ...editTools(languages, checker),
    searchTool,
    openFileTool(languages.tabs),
    runCommandTool,
  ];
}
