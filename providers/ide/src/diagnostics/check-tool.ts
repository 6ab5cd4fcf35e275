import type { Tool } from '@vscode-mcp/api';
import { CHECK_CHANGE, defineTool, textResult, type ChangeToCheck } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import type { EditChecks } from './edit-checks';
import { afterTool, atStop } from './problem-news';
import { compareProblems, factsOf } from './problems';
import type { Services } from './queue';
import { DiagnosticsRun } from './run';

/** How the log of changes has an agent's changes checked. */
export function checkChangeTool({ languages, checker }: Services, edits: EditChecks): Tool {
  return defineTool<ChangeToCheck>({
    name: CHECK_CHANGE,
    description: "Tells what an agent's changes have broken.",
    effect: 'read',
    internal: true,
    partOf: 'get_diagnostics',
    input: {
      type: 'object',
      required: ['agent', 'turn', 'directory', 'files', 'timeout_ms'],
      properties: {
        agent: { type: 'string' },
        turn: { type: 'string' },
        directory: { type: 'string' },
        files: { type: 'array', items: { type: 'object', required: ['file'] } },
        isLast: { type: 'boolean' },
        timeout_ms: { type: 'number' },
      },
    },
    prepare: ({ files }, { isPrivate }) => ({
      reads: files.map(({ file }) => file).filter((file) => !isPrivate(file)),
    }),
    async run(request, call) {
      const run = new DiagnosticsRun(call, languages, checker, vscode.DiagnosticSeverity.Warning);
      const news = await edits.check(run, request);
      const { caveats, notes } = run.finish();
      const gaps = caveats.filter(({ isUnproven }) => !isUnproven).map(({ text }) => text);
      const text = request.isLast
        ? atStop(news, gaps, request.directory)
        : afterTool(news, notes, request.directory);
      const left = [...news.remaining, ...news.fresh].sort(compareProblems);
      const facts = { ...factsOf(left, caveats), checked: { files: 0, dependents: 0 } };
      return { ...textResult(text), _meta: { 'vscode-mcp/diagnostics': facts } };
    },
  });
}
