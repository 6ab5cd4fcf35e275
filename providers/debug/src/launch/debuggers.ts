import path from 'node:path';
import * as vscode from 'vscode';
import { isJsDebug, isNodeDebugger } from '../session/js-debug';
import type { Configuration } from './launch-file';

export interface InstalledDebugger {
  readonly type: string;
  readonly languages: readonly string[];
  /** Its launch configurations take `env` as an object. */
  readonly takesEnv: boolean;
  /** Its `program` is a script on this machine. */
  readonly runsScripts: boolean;
}

interface Contributions {
  readonly breakpoints?: { language: string }[];
  readonly debuggers?: {
    type: string;
    languages?: string[];
    deprecated?: string;
    configurationAttributes?: { launch?: { properties?: { env?: { type?: string | string[] } } } };
  }[];
}

function installedDebuggers(): InstalledDebugger[] {
  return vscode.extensions.all.flatMap(({ packageJSON }) => {
    const { debuggers, breakpoints = [] }: Contributions = packageJSON.contributes ?? {};
    if (!Array.isArray(debuggers)) return [];
    return debuggers
      .filter(({ type }) => typeof type === 'string' && type !== '*')
      .sort((a, b) => Number(Boolean(a.deprecated)) - Number(Boolean(b.deprecated)))
      .map(({ type, languages: declared, configurationAttributes }) => {
        // js-debug claims HTML and C too, but only for pages and WebAssembly.
        const languages = isJsDebug(type) ? [] : (declared ?? breakpoints.map((b) => b.language));
        const runsScripts = isNodeDebugger(type) || languages.includes('python');
        const envType = configurationAttributes?.launch?.properties?.env?.type;
        const takesEnv = runsScripts || [envType].flat().includes('object');
        return { type, languages, takesEnv, runsScripts };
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

/** A configuration that runs one file and captures all that it prints. */
export async function configurationFor(file: string, cwd: string): Promise<Configuration> {
  const common = {
    name: path.basename(file),
    request: 'launch',
    program: file,
    cwd,
    console: 'internalConsole',
  };
  const node = {
    ...common,
    type: 'node',
    outputCapture: 'std',
    skipFiles: ['<node_internals>/**'],
  };
  if (/\.[cm]?js$/i.test(file)) return node;
  // With the flag, the stack of a crash names the sources.
  if (/\.([cm]?ts|[jt]sx)$/i.test(file)) return { ...node, runtimeArgs: ['--enable-source-maps'] };

  const { languageId } = await vscode.workspace.openTextDocument(file);
  if (languageId === 'javascript') return node;
  const handlers = installedDebuggers().filter(({ languages }) => languages.includes(languageId));
  const handler = handlers.find(({ type }) => type === 'debugpy') ?? handlers[0];
  if (handler) return { ...common, type: handler.type };
  throw new Error(
    `No installed debugger handles ${common.name}, whose language is ${languageId}. ` +
      'Ask the user to install one, or give config.',
  );
}
