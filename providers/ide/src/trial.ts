// For `vscode-mcp doctor --try`: provokes what each patch is there to see, on a file that does not exist.
import type { Call, ToolResult } from '@vscode-mcp/api';
import { withPatches } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { Placeholders } from './internals/placeholders';
import { withProviders } from './internals/providers';
import { watchReports } from './internals/reports';
import { isTypeScriptLanguage, serverVersion } from './internals/tsserver';
import { addUnseenTab } from './internals/unseen-tabs';
import { reachesWillRename } from './internals/will-rename';
import { ResultBuilder } from './result-builder';

const NOWHERE = vscode.Uri.parse('vscode-mcp-trial:/nothing');

export async function tryPatches(call: Call): Promise<ToolResult> {
  const tab = addUnseenTab(new vscode.TabInputText(NOWHERE));
  tab?.dispose();
  const { asked } = await withProviders({ uri: NOWHERE, methods: [] }, async () => undefined);
  // Silence proves nothing: the server may not be running.
  const hasPlugin =
    isTypeScriptLanguage('typescript') && (await serverVersion(new ResultBuilder(call)));
  const patches = {
    'unseen-tabs': tab !== undefined,
    providers: asked !== undefined,
    'will-rename': reachesWillRename(),
    reports: hearsWithdrawal(),
    placeholders: spotsPlaceholder(),
    ...(hasPlugin && { tsserver: true, 'tsserver-plugin': true }),
  };
  const failed = Object.entries(patches).flatMap(([name, hasHeld]) => (hasHeld ? [] : name));
  const text = failed.length > 0 ? `These did not take hold: ${failed.join(', ')}.` : undefined;
  return { ...withPatches(text ?? 'Those that were tried took hold.', patches), isError: !!text };
}

/** Without the patch, no withdrawal is ever heard. */
function hearsWithdrawal(): boolean {
  let isHeard = false;
  const watch = watchReports({ reported: () => undefined, withdrawn: () => (isHeard = true) });
  const collection = vscode.languages.createDiagnosticCollection();
  collection.dispose();
  watch.dispose();
  return isHeard;
}

function spotsPlaceholder(): boolean {
  let isSpotted = false;
  const placeholders = new Placeholders();
  const source = new vscode.CancellationTokenSource();
  placeholders.watchFor(() => (isSpotted = true));
  // The patch knows a language client by this method's name.
  ({ pullAsync: () => source.token }).pullAsync();
  placeholders.dispose();
  source.dispose();
  return isSpotted;
}
