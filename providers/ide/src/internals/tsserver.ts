// Questions that only TypeScript's server can be asked directly, through a command that its extension
// does not document. Where that fails they give nothing, as for a server that is not running.
import { withSlashes } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import type { ResultBuilder } from '../result-builder';
import type { Position } from '../text/positions';
import type { TextEntry } from './edit-entries';

interface Response<Body> {
  readonly type: 'response' | 'noContent' | 'cancelled' | 'noServer';
  readonly body?: Body;
  /** Absent where one server does all the work. */
  readonly _serverType?: 'syntax' | 'semantic';
}

interface ServerPosition {
  readonly line: number;
  readonly offset: number;
}

interface FileEdits {
  readonly fileName: string;
  readonly textChanges: readonly { start: ServerPosition; end: ServerPosition; newText: string }[];
}

interface ServerDiagnostic {
  readonly start: ServerPosition;
  readonly text: string;
  readonly category: string;
  readonly code?: number;
  readonly source?: string;
  readonly reportsUnnecessary?: boolean;
}

export type CheckKind = 'syntactic' | 'semantic' | 'suggestion';

export const TYPESCRIPT_EXTENSION = 'vscode.typescript-language-features';

const REQUEST = 'typescript.tsserverRequest';
const NATIVE_EXTENSIONS = ['native-preview', 'vscode-typescript', 'vscode-typescript-nightly'].map(
  (name) => `typescriptteam.${name}`,
);
const LANGUAGE_IDS = ['typescript', 'typescriptreact', 'javascript', 'javascriptreact'];
const { Error: ERROR, Warning, Information, Hint } = vscode.DiagnosticSeverity;
const SEVERITIES: Record<string, vscode.DiagnosticSeverity> = {
  warning: Warning,
  message: Information,
  suggestion: Hint,
};

/** Whether the editor's own TypeScript server has the language. */
export function isTypeScriptLanguage(languageId: string): boolean {
  return (
    LANGUAGE_IDS.includes(languageId) &&
    vscode.extensions.getExtension(TYPESCRIPT_EXTENSION) !== undefined &&
    !usesNativeServer()
  );
}

/** Whether an extension has taught the editor's own TypeScript server the language. */
export function isServedByPlugin(languageId: string): boolean {
  type Manifest = { contributes?: { typescriptServerPlugins?: { languages?: string[] }[] } };
  const teaches = ({ packageJSON }: vscode.Extension<unknown>): unknown =>
    (packageJSON as Manifest).contributes?.typescriptServerPlugins?.some(({ languages }) =>
      languages?.includes(languageId),
    );
  return isTypeScriptLanguage('typescript') && vscode.extensions.all.some(teaches);
}

/** The editor's own extension then stands down, and the native server is one like any other. */
function usesNativeServer(): boolean {
  const settings = vscode.workspace.getConfiguration();
  return (
    NATIVE_EXTENSIONS.some((id) => vscode.extensions.getExtension(id)) &&
    ['js/ts', 'typescript'].some((section) => settings.get(`${section}.experimental.useTsgo`))
  );
}

export function isTypeScriptSource(source: string | undefined): boolean {
  return source === 'ts' || source === 'ts-plugin';
}

/**
 * The diagnostics of a file as it is now, or `undefined` if the server is not running.
 * @param file A loaded document's URI, or the path of any file in a loaded project.
 */
export async function check(
  result: ResultBuilder,
  file: vscode.Uri | string,
  checks: readonly CheckKind[],
): Promise<vscode.Diagnostic[] | undefined> {
  const responses = await Promise.all(
    checks.map((kind) => request<ServerDiagnostic[]>(result, `${kind}DiagnosticsSync`, { file })),
  );
  if (!responses.every((response) => response?.body)) return undefined;
  return responses.flatMap((response) => response!.body!.map(toDiagnostic));
}

/** The errors that each file would have if some had these texts. Our plugin works them out. */
export async function checkBefore(
  result: ResultBuilder,
  files: readonly string[],
  texts: ReadonlyMap<string, string | undefined>,
): Promise<(vscode.Diagnostic[] | undefined)[]> {
  const question = {
    paths: files.map((file) => withSlashes(file)),
    texts: [...texts].map(([name, text]) => [withSlashes(name), text ?? null]),
  };
  type Body = (ServerDiagnostic[] | null)[];
  const response = await request<Body>(result, '_vscodeMcp.checkBefore', question);
  return response?.body?.map((found) => found?.map(toDiagnostic)) ?? [];
}

export async function serverVersion(result: ResultBuilder): Promise<string | undefined> {
  return (await request<{ version: string }>(result, '_vscodeMcp.version', {}))?.body?.version;
}

/** While a project loads, a second server answers from the one file. `undefined` if neither does. */
export async function answersPartly(
  result: ResultBuilder,
  { uri }: vscode.TextDocument,
  { line, character }: Position,
): Promise<boolean | undefined> {
  const place = { file: uri, line: line + 1, offset: character + 1 };
  const response = await request<object>(result, 'quickinfo', place);
  return response?.body && response._serverType === 'syntax';
}

/** Whether any project that the server has loaded holds this file. */
export async function isInLoadedProject(result: ResultBuilder, file: string): Promise<boolean> {
  // A path, unlike a URI, is passed on though the editor has not loaded the file.
  return (await request(result, 'syntacticDiagnosticsSync', { file }))?.body !== undefined;
}

export function reloadProjects(result: ResultBuilder): Promise<unknown> {
  return result.ask('typescript.reloadProjects');
}

/** What the loaded projects would change for a move, file by file. Our plugin relays it. */
export async function editsForMove(
  result: ResultBuilder,
  from: string,
  to: string,
): Promise<TextEntry[][]> {
  const paths = { oldFilePath: withSlashes(from), newFilePath: withSlashes(to) };
  const response = await request<FileEdits[]>(result, '_vscodeMcp.editsForMove', paths);
  return (response?.body ?? []).map(({ fileName, textChanges }) =>
    textChanges.map(({ start, end, newText }) => ({
      uri: vscode.Uri.file(fileName),
      edit: { range: new vscode.Range(toPosition(start), toPosition(end)), newText },
    })),
  );
}

function request<Body>(
  result: ResultBuilder,
  command: string,
  args: object,
): Promise<Response<Body> | undefined> {
  const response = vscode.commands.executeCommand<Response<Body>>(REQUEST, command, args);
  return result.wait(response.then(undefined, () => undefined));
}

function toPosition({ line, offset }: ServerPosition): vscode.Position {
  return new vscode.Position(line - 1, offset - 1);
}

function toDiagnostic(found: ServerDiagnostic): vscode.Diagnostic {
  const start = toPosition(found.start);
  return {
    range: new vscode.Range(start, start),
    message: found.text,
    severity: SEVERITIES[found.category] ?? ERROR,
    source: found.source ?? 'ts',
    code: found.code,
    tags: found.reportsUnnecessary ? [vscode.DiagnosticTag.Unnecessary] : [],
  };
}
