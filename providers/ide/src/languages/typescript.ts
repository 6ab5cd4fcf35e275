// Questions that only TypeScript's server can be asked directly.
import * as vscode from 'vscode';
import type { Answer } from '../answer';
import type { Position } from '../text/positions';

interface Response<Body> {
  readonly type: 'response' | 'noContent' | 'cancelled' | 'noServer';
  readonly body?: Body;
  /** Absent where one server does all the work. */
  readonly _serverType?: 'syntax' | 'semantic';
}

interface ServerDiagnostic {
  readonly start: { line: number; offset: number };
  readonly text: string;
  readonly category: string;
  readonly code?: number;
  readonly source?: string;
  readonly reportsUnnecessary?: boolean;
}

export interface QuickInfo {
  readonly kind: string;
  readonly kindModifiers: string;
  /** While a project loads, a second server answers from the one file alone. */
  readonly isPartial: boolean;
}

export type Check = 'syntactic' | 'semantic' | 'suggestion';

const REQUEST = 'typescript.tsserverRequest';
const LANGUAGE_IDS = ['typescript', 'typescriptreact', 'javascript', 'javascriptreact'];
const { Error: ERROR, Warning, Information, Hint } = vscode.DiagnosticSeverity;
const SEVERITIES: Record<string, vscode.DiagnosticSeverity> = {
  warning: Warning,
  message: Information,
  suggestion: Hint,
};

export function isTypeScriptLanguage(languageId: string): boolean {
  return (
    LANGUAGE_IDS.includes(languageId) &&
    vscode.extensions.getExtension('vscode.typescript-language-features') !== undefined
  );
}

export function isTypeScriptSource(source: string | undefined): boolean {
  return source === 'ts' || source === 'ts-plugin';
}

/** The diagnostics of the document as it is now, or `undefined` if the server is not running. */
export async function check(
  answer: Answer,
  { uri }: vscode.TextDocument,
  checks: readonly Check[],
): Promise<vscode.Diagnostic[] | undefined> {
  const responses = await Promise.all(
    checks.map((kind) =>
      request<ServerDiagnostic[]>(answer, `${kind}DiagnosticsSync`, { file: uri }),
    ),
  );
  if (!responses.every((response) => response?.body)) return undefined;
  return responses.flatMap((response) => response!.body!.map(toDiagnostic));
}

export async function quickInfo(
  answer: Answer,
  { uri }: vscode.TextDocument,
  { line, character }: Position,
): Promise<QuickInfo | undefined> {
  const place = { file: uri, line: line + 1, offset: character + 1 };
  const response = await request<QuickInfo>(answer, 'quickinfo', place);
  return response?.body && { ...response.body, isPartial: response._serverType === 'syntax' };
}

/** Whether any project that the server has loaded holds this file. */
export async function isInLoadedProject(answer: Answer, file: string): Promise<boolean> {
  // A path, unlike a URI, is passed on though the editor has not loaded the file.
  return (await request(answer, 'syntacticDiagnosticsSync', { file }))?.body !== undefined;
}

function request<Body>(
  answer: Answer,
  command: string,
  args: object,
): Promise<Response<Body> | undefined> {
  const response = vscode.commands.executeCommand<Response<Body>>(REQUEST, command, args);
  return answer.wait(response.then(undefined, () => undefined));
}

function toDiagnostic(found: ServerDiagnostic): vscode.Diagnostic {
  const start = new vscode.Position(found.start.line - 1, found.start.offset - 1);
  return {
    range: new vscode.Range(start, start),
    message: found.text,
    severity: SEVERITIES[found.category] ?? ERROR,
    source: found.source ?? 'ts',
    code: found.code,
    tags: found.reportsUnnecessary ? [vscode.DiagnosticTag.Unnecessary] : [],
  };
}
