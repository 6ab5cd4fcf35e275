import path from 'node:path';
import * as vscode from 'vscode';

/** The files that one language server analyses together. */
export interface Family {
  readonly extensions: readonly string[];
  /** How long its client holds news of a file back, with a margin. */
  readonly relayMs: number;
  isSource(file: string): boolean;
  isConfiguration(file: string): boolean;
}

interface Manifest {
  readonly isBuiltin?: boolean;
  readonly main?: string;
  readonly categories?: readonly string[];
  readonly activationEvents?: readonly string[];
  readonly contributes?: { languages?: { id: string; extensions?: string[] }[] };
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

export const TYPESCRIPT = family(
  ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'],
  150,
  /\.json$/,
);

export function familyOf(file: string): Family {
  if (TYPESCRIPT.isSource(file)) return TYPESCRIPT;
  const extension = path.extname(file).toLowerCase();
  const extensions = extensionsOf(languageOf(file));
  return family([...new Set([extension, ...extensions])], 350, /(config\.json|\.toml|\.mod)$/);
}

/** The language that a file's name suggests. */
export function languageOf(file: string): string | undefined {
  const extension = path.extname(file).toLowerCase();
  return contributedLanguages().find(({ extensions }) => extensions?.includes(extension))?.id;
}

/** The installed extensions, beyond the editor's own, that wake for this language. */
export function addedAnalysers(languageId: string): vscode.Extension<unknown>[] {
  return vscode.extensions.all.filter((extension) => {
    const { isBuiltin, main, activationEvents, contributes } = manifestOf(extension);
    if (!main || (isBuiltin && /^(ms-)?vscode\./.test(extension.id))) return false;
    return (
      activationEvents?.includes(`onLanguage:${languageId}`) ||
      contributes?.languages?.some(({ id }) => id === languageId)
    );
  });
}

export function hasBuiltInServer(languageId: string): boolean {
  return Object.hasOwn(VALIDATION_SETTINGS, languageId);
}

/** The setting that keeps the editor's own server from validating this document, if one does. */
export function disablingSetting(document: vscode.TextDocument): string | undefined {
  if (!hasBuiltInServer(document.languageId)) return undefined;
  const setting = VALIDATION_SETTINGS[document.languageId]!;
  return vscode.workspace.getConfiguration(undefined, document).get(setting) ? undefined : setting;
}

export function isLinterActive(): boolean {
  return vscode.extensions.all.some(
    (extension) => manifestOf(extension).categories?.includes('Linters') && extension.isActive,
  );
}

function family(extensions: readonly string[], relayMs: number, configuration: RegExp): Family {
  return {
    extensions,
    relayMs,
    isSource: (file) => extensions.includes(path.extname(file).toLowerCase()),
    isConfiguration: (file) => configuration.test(file),
  };
}

function extensionsOf(languageId: string | undefined): string[] {
  return contributedLanguages().flatMap(({ id, extensions = [] }) =>
    id === languageId ? extensions : [],
  );
}

function contributedLanguages(): { id: string; extensions?: string[] }[] {
  return vscode.extensions.all.flatMap((each) => manifestOf(each).contributes?.languages ?? []);
}

function manifestOf(extension: vscode.Extension<unknown>): Manifest {
  return extension.packageJSON as Manifest;
}
