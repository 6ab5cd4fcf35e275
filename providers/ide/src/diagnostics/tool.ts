import type { Tool, ToolResult } from '@vscode-mcp/api';
import { counted, defineTool, codedError, messageOf, Optional } from '@vscode-mcp/base';
import { Max } from 'class-validator';
import { DELAY_MS } from '../delays';
import { ToolError } from '../tool-error';
import { wasPointedAt } from '../workspace/pointed-files';
import { SEVERITIES } from './problems';
import type { Services } from './queue';
import { checkWanted, isFolder, type Request } from './request';
import { DiagnosticsRun } from './run';

const NOTHING_NEW = 'No new diagnostics';

class DiagnosticsInput {
  @Optional('non-empty string', 'Or a folder')
  file?: string;

  @Optional('strings', 'Several, in place of file', { minItems: 1 })
  files?: string[];

  @Optional('boolean', 'The files that git sees as changed')
  changed?: boolean;

  @Optional('non-empty string', 'As changed, since this branch left a git revision')
  since?: string;

  @Optional('boolean', 'Only problems that the change in git caused')
  only_new?: boolean;

  @Optional('boolean', 'Also the files that depend on them; the default with changed')
  affected?: boolean;

  @Optional('boolean', 'The whole workspace')
  project?: boolean;

  @Optional(SEVERITIES, 'This and worse; default info')
  severity: (typeof SEVERITIES)[number] = 'info';

  @Optional('from 1')
  @Max(3_600_000)
  timeout_ms: number = DELAY_MS.call;
}

export function diagnosticsTool(services: Services): Tool {
  const { languages, checker } = services;
  return defineTool({
    name: 'get_diagnostics',
    description:
      'Errors and warnings for files as they are now, open or not. With affected, it tells what an edit broke. With no file, changed or project: all that the editor knows. In all language tools, lines and columns count from 1, and a doubtful answer has a [marker].',
    effect: 'read',
    alwaysLoad: true,
    input: DiagnosticsInput,
    // A message can quote the file. Those about a private one are withheld.
    prepare: ({ file, files = [] }, { resolvePath, isPrivate }) => ({
      reads: [file ?? [], files]
        .flat()
        .map(resolvePath)
        .filter((each) => !isPrivate(each) && !wasPointedAt(each)),
    }),
    run(input, call) {
      const run = new DiagnosticsRun(call, languages, checker, SEVERITIES.indexOf(input.severity));
      return diagnose(run, input, services).catch((error: unknown) => {
        const code = error instanceof ToolError ? error.code : 'failed';
        return codedError(code, messageOf(error));
      });
    },
  });
}

async function diagnose(
  run: DiagnosticsRun,
  input: DiagnosticsInput,
  services: Services,
): Promise<ToolResult> {
  const { file, files = [], timeout_ms } = input;
  const given = [...new Set([file ?? [], files].flat().map(run.result.call.resolvePath))];
  const request = requestOf(input, given);
  const checked = await run.within(timeout_ms, checkWanted(run, services.known, request));
  if (request.changed || request.affected || request.project || given.some(isFolder)) {
    const dependents = request.affected ? ` and ${counted(checked.dependents, 'dependent')}` : '';
    run.result.remark(`checked ${counted(checked.files, 'file')}${dependents}`);
  }
  return run.report(checked, request.onlyNew ? { allClear: NOTHING_NEW } : {});
}

function requestOf(input: DiagnosticsInput, given: string[]): Request {
  const { since, project = false, only_new: onlyNew = false } = input;
  const isImplied = since !== undefined || onlyNew;
  const changed = input.changed || (isImplied && given.length === 0 && !project);
  if ([given.length > 0, changed, project].filter(Boolean).length > 1) {
    throw new ToolError('bad-arguments', 'Give either file or changed or project, not several.');
  }
  if (since !== undefined && project && !onlyNew)
    throw new ToolError('bad-arguments', 'Give either since or project, or add only_new.');
  const affected = !project && (input.affected ?? (changed || since !== undefined));
  if (affected && given.length === 0 && !changed) {
    const problem = 'affected needs file or changed, for the files whose dependents are wanted.';
    throw new ToolError('bad-arguments', problem);
  }
  return { given, changed, project, affected, since, onlyNew };
}
