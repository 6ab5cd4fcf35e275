import type { Tool } from '@vscode-mcp/api';
import { defineTool, marker, Optional } from '@vscode-mcp/base';
import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { hasTab } from '../tabs';
import { rangeOf } from './claude-selection';

const SEVERITIES = ['Error', 'Warning', 'Info', 'Hint'];
const MAX_PROBLEMS = 1000;
const UNOPENED = marker(
  'not analysed',
  'most languages report problems only in files that are open in the editor. ' +
    'get_diagnostics of vscode-mcp checks any file.',
);
const CUT = marker('incomplete', `these are the first ${MAX_PROBLEMS} problems. Ask for one file.`);

class DiagnosticsInput {
  @Optional('string', "A file's URI or path. Default: all files.")
  uri?: string;
}

/** Claude Code calls it before and after each of its edits, so it waits for no language server. */
export function diagnosticsTool(): Tool {
  return defineTool({
    name: 'getDiagnostics',
    description: "The problems that the editor's Problems panel shows now.",
    effect: 'read',
    input: DiagnosticsInput,
    // The client parses the first block, so it must never be cut.
    prepare: () => ({ maxOutputBytes: Number.MAX_SAFE_INTEGER }),
    async run({ uri: given }, call) {
      const asked = given ? vscode.Uri.file(call.resolvePath(pathIn(given))) : undefined;
      // A file outside the workspace needs no question: a language server itself reported on it.
      if (asked && call.isPrivate(asked.fsPath)) await call.confirmReads([asked.fsPath]);
      const found = asked
        ? [[asked, vscode.languages.getDiagnostics(asked)] as const]
        : vscode.languages
            .getDiagnostics()
            .filter(([{ scheme, fsPath }]) => scheme === 'file' && !call.isPrivate(fsPath));
      let room = MAX_PROBLEMS;
      const files = found.flatMap(([uri, all]) => {
        if (room < 0) return [];
        const diagnostics = all.slice(0, room).map(describe);
        room -= all.length;
        // The client compares these with its own paths, which it does not escape.
        return { uri: `file://${uri.fsPath}`, diagnostics };
      });
      const notes = [...(asked && hasTab(asked) ? [] : [UNOPENED]), ...(room < 0 ? [CUT] : [])];
      return { content: [JSON.stringify(files), ...notes].map((text) => ({ type: 'text', text })) };
    },
  });
}

/** The client puts `file://` before a path as it is, and a model may write a true URI. */
function pathIn(uri: string): string {
  const bare = uri.replace(/^file:\/\//, '');
  return existsSync(bare) || !/%[\da-f]{2}|^\/\w:/i.test(bare) ? bare : uri;
}

function describe({ message, severity, range, source, code }: vscode.Diagnostic): object {
  const name = typeof code === 'object' ? code.value : code;
  return {
    message,
    severity: SEVERITIES[severity],
    range: rangeOf(range),
    source,
    code: name?.toString(),
  };
}
