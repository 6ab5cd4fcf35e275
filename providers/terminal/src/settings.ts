/** The `vscode-mcp.*` settings of this extension. */
export interface Settings {
  readonly terminalEngine: 'auto' | 'force-fallback';
  readonly outputBufferLines: number;
  readonly terminalRunTimeoutMs: number;
  readonly terminalWaitTimeoutMs: number;
  readonly shellReadDrainMs: number;
  readonly shellStartBindMs: number;
  readonly terminalCreateWarmupMs: number;
}

export const MAX_BUFFER_LINES = 100_000;

/** The editor does not enforce a setting's schema, so a bad value gives way to the default. */
export function readSettings(get: (key: keyof Settings) => unknown): Settings {
  const number = (key: keyof Settings, fallback: number, minimum = 0): number => {
    const value = get(key);
    return typeof value === 'number' && value >= minimum ? Math.floor(value) : fallback;
  };
  return {
    terminalEngine: get('terminalEngine') === 'force-fallback' ? 'force-fallback' : 'auto',
    outputBufferLines: Math.min(number('outputBufferLines', 2000, 1), MAX_BUFFER_LINES),
    terminalRunTimeoutMs: number('terminalRunTimeoutMs', 300_000),
    terminalWaitTimeoutMs: number('terminalWaitTimeoutMs', 300_000),
    shellReadDrainMs: number('shellReadDrainMs', 500),
    shellStartBindMs: number('shellStartBindMs', 5000),
    terminalCreateWarmupMs: number('terminalCreateWarmupMs', 5000),
  };
}
