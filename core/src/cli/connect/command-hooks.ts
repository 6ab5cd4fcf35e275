// Claude Code, Codex and Gemini CLI all list hooks as `hooks.<event>[].hooks[].command`.
import { shellQuote } from '@vscode-mcp/base';
import type { StateFolder } from '../../state/state-folder';
import type { CommandHookStyle, ConfigLocation } from './clients';
import { ConfigFile, valueAt } from './config-file';
import type { Keys, Table } from './format';
import { putJson } from './json-format';
import { launcherPath } from './launcher';
import type { Hooks } from './part';

const OURS = /vscode-mcp(\.cmd)?['"]? hook\b/;

export class CommandHooks implements Hooks {
  readonly file: string;
  private readonly config: ConfigFile;
  private readonly command: string;

  constructor(
    name: string,
    private readonly style: CommandHookStyle,
    state: StateFolder,
    place: ConfigLocation,
  ) {
    this.file = style.file(place);
    this.config = new ConfigFile(this.file, 'Mend it, or connect with --no-hooks.');
    const shell = place.platform === 'win32' ? style.windowsShell : 'sh';
    this.command = hookCommand(launcherPath(state, place.platform), name, shell);
  }

  missing(): Promise<Keys[]> {
    const lists = this.style.events.map((event) => ['hooks', event]);
    return this.config.missing([[], ['hooks'], ...lists]);
  }

  async status(): ReturnType<Hooks['status']> {
    const found = await Promise.all(this.style.events.map((event) => this.find(event)));
    if (found.every((hook) => !hook)) return 'absent';
    return found.every((hook) => hook?.command === this.command) ? 'current' : 'outdated';
  }

  /** By Claude Code's setting, or by Gemini CLI's. */
  async isSwitchedOff(): Promise<boolean> {
    const all = await this.config.get([]);
    return (
      valueAt(all, ['disableAllHooks']) === true ||
      valueAt(all, ['hooksConfig', 'enabled']) === false
    );
  }

  /** In a hook that is there, only the command is ours to set. */
  async write(): Promise<boolean> {
    if ((await this.status()) === 'current') return false;
    const { command, style } = this;
    const { matcher, timeout } = style;
    for (const event of style.events) {
      const hook = await this.find(event);
      const groups = await this.groups(event);
      const group = {
        ...(event.includes('Tool') && { matcher }),
        hooks: [{ type: 'command', command, timeout }],
      };
      await this.config.update(
        'hooks',
        // Last, since Codex remembers its trust in the person's hooks by their places.
        (text) =>
          hook
            ? putJson(text, [...hook.keys, 'command'], command)
            : putJson(text, ['hooks', event, groups.length], group),
        (all) => {
          if (hook) (valueAt(all, hook.keys) as Table).command = command;
          else all.hooks = { ...(all.hooks as Table), [event]: [...groups, group] };
        },
      );
    }
    return true;
  }

  async remove(made: readonly Keys[]): Promise<boolean> {
    const isThere = (await this.status()) !== 'absent';
    for (const event of this.style.events) {
      for (let hook; (hook = await this.find(event));)
        await this.config.remove(hook.isAlone ? hook.keys.slice(0, -2) : hook.keys);
    }
    await this.config.prune(made);
    return isThere;
  }

  private async find(
    event: string,
  ): Promise<{ keys: Keys; command: string; isAlone: boolean } | undefined> {
    for (const [place, group] of (await this.groups(event)).entries()) {
      const hooks = valueAt(group, ['hooks']);
      const commands = Array.isArray(hooks) ? hooks.map((each) => valueAt(each, ['command'])) : [];
      const at = commands.findIndex((each) => typeof each === 'string' && OURS.test(each));
      const keys = ['hooks', event, place, 'hooks', at];
      if (at >= 0) return { keys, command: String(commands[at]), isAlone: commands.length === 1 };
    }
    return undefined;
  }

  private async groups(event: string): Promise<unknown[]> {
    const groups = (await this.config.get(['hooks', event])) ?? [];
    if (Array.isArray(groups)) return groups as unknown[];
    throw this.config.refusal(`"${event}" is not a list`);
  }
}

/** It cannot fail: a launcher from before hooks exits with 2, which would block the edit. */
export function hookCommand(launcher: string, client: string, shell: 'sh' | 'powershell'): string {
  return shell === 'sh'
    ? `${shellQuote(launcher)} hook ${client} 2>/dev/null || true`
    : `try { & '${launcher.replace(/['‘’‚‛]/g, '$&$&')}' hook ${client} 2>$null } catch {}; exit 0`;
}
