import { type Writer } from '@vscode-mcp/base';
import type { Tool } from '@vscode-mcp/api';
import type { Typing } from '@vscode-mcp/editor-kit';
import type { DisposableStore } from '@vscode-mcp/base';
import { runCommandTool } from './commands/tool';
import { checkChangeTool } from './diagnostics/check-tool';
import { Checker } from './diagnostics/checker';
import { EditChecks } from './diagnostics/edit-checks';
import { KnownProblems } from './diagnostics/known-problems';
import { diagnosticsTool } from './diagnostics/tool';
import { Saver } from './edits/saving';
import { editTools } from './edits/tools';
import { Freshness } from './languages/freshness';
import { Languages } from './languages/languages';
import { openFileTool } from './navigation/open-file';
import { navigationTools } from './navigation/tools';
import { searchTool } from './search/tool';
import { UseFinder } from './uses/use-finder';
import type { History } from './workspace/history';

/** What exists before the first client asks. */
export interface Basics {
  readonly history: History;
  readonly typing: Typing;
  readonly writer: Writer;
  readonly store: DisposableStore;
}

export function createTools({ history, typing, writer, store }: Basics): Tool[] {
  const languages = new Languages(history, store.add(new Freshness(history)), writer);
  const checker = new Checker(languages);
  const services = { languages, checker, typing, known: new KnownProblems() };
  const uses = new UseFinder(languages);
  return [
    diagnosticsTool(services),
    checkChangeTool(services, store.add(new EditChecks(services))),
    ...navigationTools(languages, uses),
    ...editTools(languages, checker, uses, new Saver(writer, typing)),
    searchTool(typing),
    openFileTool(languages),
    runCommandTool,
  ];
}
