import * as vscode from 'vscode';
import { isJsDebug, isNodeDebugger } from '../../internals/js-debug';
import { isDelve, isLldb } from '../session/native';

export interface InstalledDebugger {
  readonly type: string;
  readonly languages: readonly string[];
  /** How its launch configurations take `env`, if they do. A list holds `NAME=value`. */
  readonly envForm?: 'object' | 'list';
  /** What a launch configuration must have, where that is not just a `program`. */
  readonly needs?: readonly string[];
  /** Its `program` is a script on this machine. */
  readonly runsScripts: boolean;
}

interface Contributions {
  readonly breakpoints?: { language: string }[];
  readonly debuggers?: {
    type: string;
    languages?: string[];
    deprecated?: string;
    configurationAttributes?: {
      launch?: { required?: string[]; properties?: Record<string, { type?: string | string[] }> };
    };
  }[];
}

export function installedDebuggers(): InstalledDebugger[] {
  return vscode.extensions.all.flatMap(({ packageJSON }) => {
    const { debuggers, breakpoints = [] }: Contributions = packageJSON.contributes ?? {};
    if (!Array.isArray(debuggers)) return [];
    // js-debug claims HTML and C too, but only for pages and WebAssembly.
    const claimsNone = debuggers.some(({ type }) => isJsDebug(type));
    return debuggers
      .filter(({ type }) => typeof type === 'string' && type !== '*')
      .sort((a, b) => Number(Boolean(a.deprecated)) - Number(Boolean(b.deprecated)))
      .map(({ type, languages: declared, configurationAttributes }) => {
        const languages = claimsNone ? [] : (declared ?? breakpoints.map((b) => b.language));
        const runsScripts = isNodeDebugger(type) || languages.includes('python');
        const { required = [], properties } = configurationAttributes?.launch ?? {};
        const takesObject =
          runsScripts || isDelve(type) || [properties?.env?.type].flat().includes('object');
        const envForm = isLldb(type) ? 'list' : takesObject ? 'object' : undefined;
        const needs =
          properties && !properties.program && required.length > 0 ? required : undefined;
        return { type, languages, envForm, needs, runsScripts };
      });
  });
}

/** @throws If no installed debugger has this type. */
export function debuggerOf(type: unknown): InstalledDebugger {
  const installed = installedDebuggers();
  const found = installed.find((each) => each.type === type);
  if (found) return found;
  const types = new Set(installed.map((each) => each.type).filter((t) => !t.startsWith('pwa-')));
  const problem =
    type === undefined
      ? 'The configuration needs a "type".'
      : `No installed debugger has the type ${JSON.stringify(type)}. Ask the user to install its extension.`;
  throw new Error(`${problem} Installed types: ${[...types].join(', ') || 'none'}.`);
}
