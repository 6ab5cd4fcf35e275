// `vscode.lm.invokeTool` asks for a tool's confirmation in a dialog, which takes the keyboard and
// which the next space accepts. So we take the tool from the extension host's own table, and ask ourselves.
import { attempt } from '@vscode-mcp/base';
import * as vscode from 'vscode';

export interface ChatTool extends vscode.LanguageModelTool<object> {
  /** A proposal of the editor's gives tools a third argument. */
  invoke(
    options: vscode.LanguageModelToolInvocationOptions<object>,
    token: vscode.CancellationToken,
    progress?: vscode.Progress<unknown>,
  ): vscode.ProviderResult<vscode.LanguageModelToolResult>;
}

type Table = Map<string, { readonly tool?: ChatTool } | undefined>;

const PROBE = 'vscode-mcp-probe';
let table: Table | undefined;

/** Nothing, unless its extension has registered it and the table can be reached. */
export function registeredChatTool(name: string): ChatTool | undefined {
  const tool = (table ??= findTable())?.get(name)?.tool;
  return typeof tool?.invoke === 'function' ? tool : undefined;
}

export function reachesChatTools(): boolean {
  return (table ??= findTable()) !== undefined;
}

/** Registering a tool starts by putting it in the table. The throw ends it before the window hears of it. */
function findTable(): Table | undefined {
  const { set } = Map.prototype;
  const found: Table[] = [];
  Map.prototype.set = function (key, value) {
    if (key !== PROBE) return set.call(this, key, value);
    found.push(this as Table);
    throw new Error(PROBE);
  };
  attempt(() => vscode.lm.registerTool(PROBE, { invoke: () => undefined }).dispose());
  Map.prototype.set = set;
  return found[0];
}
