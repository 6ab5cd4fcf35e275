// What the installed extensions say that they do for a language.
import { readFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { isEditorsOwn } from '../internals/undocumented';

type Extension = vscode.Extension<unknown>;

interface Manifest {
  readonly displayName?: string;
  readonly main?: string;
  readonly categories?: readonly string[];
  readonly activationEvents?: readonly string[];
  readonly contributes?: { languages?: Language[]; configuration?: unknown };
}

interface Language {
  readonly id: string;
  readonly extensions?: readonly string[];
}

/** The editor's own servers, other than TypeScript's, and the setting that has each validate. */
const VALIDATION_SETTINGS: Record<string, string> = {
  json: 'json.validate.enable',
  jsonc: 'json.validate.enable',
  css: 'css.validate',
  scss: 'scss.validate',
  less: 'less.validate',
  html: 'html.validate.scripts',
  markdown: 'markdown.validate.enabled',
};

const reporting = new Map<string, boolean>();

/** The installed extensions, beyond the editor's own, that wake for this language. */
export function addedAnalysers(languageId: string): Extension[] {
  return addedExtensions().filter((extension) => wakesFor(extension, languageId));
}

/** A linter that starts with the editor names its languages in the defaults of its settings. */
export function lintersOf(languageId: string): Extension[] {
  return addedExtensions().filter((extension) => {
    const { categories, activationEvents, contributes } = manifestOf(extension);
    if (!categories?.includes('Linters')) return false;
    if (wakesFor(extension, languageId)) return true;
    if (!activationEvents?.some((event) => ['*', 'onStartupFinished'].includes(event)))
      return false;
    return JSON.stringify(contributes?.configuration ?? {}).includes(`"${languageId}"`);
  });
}

/** Whether its code has the means to report problems. */
export function mayReport(extension: Extension): boolean {
  if (!reporting.has(extension.id)) {
    const main = vscode.Uri.joinPath(extension.extensionUri, manifestOf(extension).main!).fsPath;
    let code = '';
    try {
      code = readFileSync(/\.[cm]?js$/.test(main) ? main : `${main}.js`, 'latin1');
    } catch {
      // It counts from its first report on.
    }
    reporting.set(extension.id, /createDiagnosticCollection|vscode-languageclient/.test(code));
  }
  return reporting.get(extension.id)!;
}

export function nameOf(id: string): string {
  const extension = vscode.extensions.getExtension(id);
  return (extension && manifestOf(extension).displayName) ?? id;
}

export function hasBuiltInServer(languageId: string): boolean {
  return Object.hasOwn(VALIDATION_SETTINGS, languageId);
}

/** The setting that keeps the editor's own server from validating this document, if one does. */
export function disablingSetting(document: {
  uri?: vscode.Uri;
  languageId: string;
}): string | undefined {
  if (!hasBuiltInServer(document.languageId)) return undefined;
  const setting = VALIDATION_SETTINGS[document.languageId]!;
  return vscode.workspace.getConfiguration(undefined, document).get(setting) ? undefined : setting;
}

export function contributedLanguages(): Language[] {
  return vscode.extensions.all.flatMap((each) => manifestOf(each).contributes?.languages ?? []);
}

function addedExtensions(): Extension[] {
  return vscode.extensions.all.filter((each) => manifestOf(each).main && !isEditorsOwn(each));
}

function wakesFor(extension: Extension, languageId: string): boolean {
  const { activationEvents, contributes } = manifestOf(extension);
  return Boolean(
    activationEvents?.includes(`onLanguage:${languageId}`) ||
    contributes?.languages?.some(({ id }) => id === languageId),
  );
}

function manifestOf(extension: Extension): Manifest {
  return extension.packageJSON as Manifest;
}
