// How a client is told to run our hook. No form can fail in a way that would block a tool.
import { shellQuote, systemProgram } from '@vscode-mcp/base';
import type { StateFolder } from '../../state/state-folder';
import type { Table } from './format';
import { IN_HOME } from './home-form';
import { hookScriptPath, launcherPath, runtimeInLauncher } from './launcher';

/** The client's bound on a hook, which has a shorter deadline of its own. */
export const HOOK_TIMEOUT_S = 60;

/** Finds each of our forms, and those of earlier versions, in JSON. */
export const OUR_HOOK = /vscode-mcp(-hook\b|(\.cmd)?('|\\")? hook\b)/;

const NEEDS_NO_QUOTES = /^[\p{L}\d_./@+-]+$/u;

/** All that `hookFields` may set. */
export const HOOK_FIELDS = ['command', 'args', 'shell', 'powershell'];

/** `one command` is for a client that adds its own pipe or redirection to the line. */
export type HookForm = 'no shell' | 'shell' | 'one command';

export function hookFields(
  form: HookForm,
  client: string,
  state: StateFolder,
  platform: NodeJS.Platform,
  inHome = false,
): Table {
  if (inHome) {
    const alone = `"$HOME${IN_HOME}-hook" ${client}`;
    const guarded = `"$HOME${IN_HOME}" hook ${client} 2>/dev/null || true`;
    return { command: form === 'one command' ? alone : guarded };
  }
  const [launcher, script] = [launcherPath(state, platform), hookScriptPath(state, platform)];
  // In `no shell`, `command` must be harmless alone, since VS Code's chat and Cursor give it to a
  // shell with no `args`. sh or cmd.exe would then run the event's text as a script.
  if (platform !== 'win32') {
    if (form === 'one command') return { command: `${shellQuote(script)} ${client}` };
    return form === 'no shell' && NEEDS_NO_QUOTES.test(script)
      ? { command: script, args: [client] }
      : { command: hookCommand(launcher, client, 'sh') };
  }
  if (form === 'one command')
    return { command: `${systemProgram('cmd.exe')} /d /c call "${launcher}" hook ${client}` };
  const powershell = hookCommand(launcher, client, 'powershell');
  if (form === 'shell') return { command: powershell };
  // Only an .exe starts with no shell, and the editor's needs a variable that a hook cannot set.
  const { node } = runtimeInLauncher(state);
  // VS Code's chat prefers `powershell` to `command`.
  return node
    ? { command: node, args: [script, client], powershell }
    : { command: powershell, shell: 'powershell' };
}

export function hookCommand(launcher: string, client: string, shell: 'sh' | 'powershell'): string {
  return shell === 'sh'
    ? `${shellQuote(launcher)} hook ${client} 2>/dev/null || true`
    : `try { & '${launcher.replace(/['‘’‚‛]/g, '$&$&')}' hook ${client} 2>$null } catch {}; exit 0`;
}

/** Under these names of events, Copilot's command line sends what VS Code's chat does. */
export const COPILOT_EVENTS = [
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'Stop',
];

export function copilotHooks(
  state: StateFolder,
  platform: NodeJS.Platform,
  inHome: boolean,
): string {
  const { command } = hookFields('shell', 'copilot', state, platform, inHome);
  const shell = platform === 'win32' ? 'powershell' : 'bash';
  const hook = { type: 'command', [shell]: command, timeoutSec: HOOK_TIMEOUT_S };
  const hooks = Object.fromEntries(COPILOT_EVENTS.map((event) => [event, [hook]]));
  return `${JSON.stringify({ version: 1, hooks }, undefined, 2)}\n`;
}
