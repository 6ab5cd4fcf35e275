// `${name}`, as the editor's settings and files write it.
import { homedir } from 'node:os';
import path from 'node:path';

/** A name may hold one more level of braces, as in `${A:-${B}}`. */
const VARIABLE = /\$\{((?:[^{}]|\{[^{}]*\})*)\}/g;

export interface VariableScope {
  readonly folder?: string;
  readonly activeFile?: string;
  readonly home?: string;
  readonly platform?: NodeJS.Platform;
}

/** One pass: what a value holds is never expanded again. A variable with no value stays as it is. */
export function expandVariables(
  text: string,
  valueOf: (name: string) => string | undefined,
): string {
  return text.replace(
    VARIABLE,
    (_, name: string) => valueOf(name) ?? `\${${expandVariables(name, valueOf)}}`,
  );
}

/** The names of the variables anywhere in a JSON value, also of those within others. */
export function variablesIn(value: unknown): string[] {
  const names: string[] = [];
  JSON.stringify(value, (key, each: unknown) => {
    for (const text of typeof each === 'string' ? [key, each] : [key])
      expandVariables(text, (name) => void names.push(name));
    return each;
  });
  return names;
}

/** The value of one of the editor's own variables, where it can be told without the editor. */
export function editorVariable(name: string, scope: VariableScope): string | undefined {
  const { folder, platform = process.platform } = scope;
  switch (name) {
    case 'workspaceFolder':
    case 'workspaceRoot':
      return folder;
    case 'workspaceFolderBasename':
      return folder && path.basename(folder);
    case 'file':
      return scope.activeFile;
    case 'userHome':
      return scope.home ?? homedir();
    case 'pathSeparator':
    case '/':
      return platform === 'win32' ? '\\' : '/';
    default:
      return undefined;
  }
}
