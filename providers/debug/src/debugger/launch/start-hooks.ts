import type { Disposable } from '@vscode-mcp/api';
import * as vscode from 'vscode';

type Configuration = vscode.DebugConfiguration;

export interface StartHook {
  /** The editor has saved, or not, and has yet to run the configuration's task. */
  begin?(): Promise<void>;
  /** The last word on a configuration. Giving none calls the start off. */
  finish(configuration: Configuration): Configuration | undefined;
}

const hooks = new Set<StartHook>();
/** It stays: a start that loses one of its providers on the way ends in an error dialog. */
let provider: Disposable | undefined;

/** Takes part in every start of a debug session in this window. */
export function hookStarts(hook: StartHook): Disposable {
  provider ??= vscode.debug.registerDebugConfigurationProvider('*', {
    async resolveDebugConfiguration(_folder, configuration) {
      for (const each of [...hooks]) await each.begin?.();
      return configuration;
    },
    resolveDebugConfigurationWithSubstitutedVariables: (_folder, configuration) =>
      [...hooks].reduce<Configuration | undefined>(
        (it, each) => it && each.finish(it),
        configuration,
      ),
  });
  hooks.add(hook);
  return { dispose: () => void hooks.delete(hook) };
}
