// Claude Code, Codex and Gemini CLI list hooks as `hooks.<event>[].hooks[]`, and Cursor as `hooks.<event>[]`.
import type { StateFolder } from '../../state/state-folder';
import type { CommandHookStyle, ConfigLocation } from './clients';
import { ConfigFile, isTable, same, valueAt } from './config-file';
import type { Keys, Table } from './format';
import { hasHomeForm, isHookInHome, prefersHomeForm } from './home-form';
import { HOOK_FIELDS, hookCommand, hookFields, OUR_HOOK } from './hook-entries';
import { launcherPath } from './launcher';
import type { Hooks } from './part';

/** One of our hooks in the client's file. */
interface Found {
  readonly hook: Table;
  readonly keys: Keys;
  /** What holds its matcher. */
  readonly groupKeys: Keys;
  readonly hasOurMatcher: boolean;
  readonly isAlone: boolean;
}

const VERSION = ['version'];

const isOfTools = (event: string): boolean => event.includes('Tool');

export class CommandHooks implements Hooks {
  readonly file: string;
  private readonly config: ConfigFile;

  constructor(
    private readonly name: string,
    private readonly style: CommandHookStyle,
    private readonly state: StateFolder,
    private readonly place: ConfigLocation,
  ) {
    this.file = style.file(place);
    this.config = new ConfigFile(this.file, 'Mend it, or connect with --no-hooks.');
  }

  missing(): Promise<Keys[]> {
    const lists = this.style.events.map((event) => ['hooks', event]);
    return this.config.missing([[], ['hooks'], ...lists, ...(this.style.isFlat ? [VERSION] : [])]);
  }

  async status(): ReturnType<Hooks['status']> {
    const all = await Promise.all(this.style.events.map((event) => this.find(event)));
    const found = all.filter((each) => each !== undefined);
    if (found.length === 0) return 'absent';
    const isCurrent = (each: Found): boolean =>
      each.hasOurMatcher && this.changesTo(each.hook).length === 0;
    if (found.length === all.length && found.every(isCurrent)) return 'current';
    const launcher = launcherPath(this.state, this.place.platform);
    const lines = (['sh', 'powershell'] as const).map((it) => hookCommand(launcher, this.name, it));
    // The second and third events are a tool's start and its end.
    const hearsEdits = all
      .slice(1, 3)
      .every(
        (it) => it && (lines.includes(it.hook.command as string) || this.goesThroughHome(it.hook)),
      );
    return hearsEdits && found.length === 2 ? 'edits only' : 'outdated';
  }

  /** By Claude Code's setting, or by Gemini CLI's. */
  async isSwitchedOff(): Promise<boolean> {
    const all = await this.config.get([]);
    return (
      valueAt(all, ['disableAllHooks']) === true ||
      valueAt(all, ['hooksConfig', 'enabled']) === false
    );
  }

  /** Hooks are mended where they stand or added last, since Codex remembers its trust by their places. */
  async write(): Promise<boolean> {
    if ((await this.status()) === 'current') return false;
    if (this.style.isFlat && (await this.config.get(VERSION)) === undefined)
      await this.config.put(VERSION, 1);
    for (const event of this.style.events) {
      const found = await this.find(event);
      if (found?.isAlone || found?.hasOurMatcher) await this.mend(found);
      else {
        // A wider matcher on this group would also run the person's hooks for more tools.
        if (found) await this.config.remove(found.keys);
        await this.append(event);
      }
    }
    return true;
  }

  async remove(made: readonly Keys[]): Promise<boolean> {
    const isThere = (await this.status()) !== 'absent';
    for (const event of this.style.events) {
      for (let found; (found = await this.find(event));)
        await this.config.remove(found.isAlone ? found.groupKeys : found.keys);
    }
    await this.config.prune(made);
    const hasOnlyVersion = same(await this.config.get([]), { version: 1 });
    if (hasOnlyVersion && made.some((keys) => same(keys, VERSION))) {
      await this.config.remove(VERSION);
      await this.config.prune(made);
    }
    return isThere;
  }

  /** Not kept, since on Windows it depends on a launcher that may be written after we are made. */
  private get fields(): Table {
    return this.fieldsIn(prefersHomeForm(this.file, this.state, this.place));
  }

  private fieldsIn(inHome: boolean): Table {
    return hookFields(this.style.form, this.name, this.state, this.place.platform, inHome);
  }

  /** With `args` no shell runs the command, so nothing would expand $HOME. */
  private goesThroughHome({ command, args }: Table): boolean {
    return hasHomeForm(this.state, this.place) && !args && isHookInHome(String(command), this.name);
  }

  /** Its other fields, such as the timeout, are the person's. */
  private changesTo(hook: Table): [string, unknown][] {
    const towards = (fields: Table): [string, unknown][] =>
      HOOK_FIELDS.flatMap((key) => (same(hook[key], fields[key]) ? [] : [[key, fields[key]]]));
    const works = this.goesThroughHome(hook) || towards(this.fieldsIn(false)).length === 0;
    return works ? [] : towards(this.fields);
  }

  private async mend({ hook, keys, groupKeys, hasOurMatcher }: Found): Promise<void> {
    for (const [key, value] of this.changesTo(hook)) {
      if (value === undefined) await this.config.remove([...keys, key]);
      else await this.config.put([...keys, key], value);
    }
    if (!hasOurMatcher) await this.config.put([...groupKeys, 'matcher'], this.style.matcher);
  }

  private async append(event: string): Promise<void> {
    const { matcher, timeout, isFlat } = this.style;
    const hook = { type: 'command', ...this.fields, timeout };
    await this.config.put(['hooks', event, (await this.groups(event)).length], {
      ...(isOfTools(event) && { matcher }),
      ...(isFlat ? hook : { hooks: [hook] }),
    });
  }

  private async find(event: string): Promise<Found | undefined> {
    const { matcher, isFlat } = this.style;
    for (const [place, group] of (await this.groups(event)).entries()) {
      const hooks = isFlat ? [group] : valueAt(group, ['hooks']);
      if (!Array.isArray(hooks)) continue;
      const at = hooks.findIndex(
        (each) => isTable(each) && OUR_HOOK.test(JSON.stringify([each.command, each.args])),
      );
      if (at < 0) continue;
      const groupKeys = ['hooks', event, place];
      return {
        hook: hooks[at] as Table,
        keys: isFlat ? groupKeys : [...groupKeys, 'hooks', at],
        groupKeys,
        hasOurMatcher: !isOfTools(event) || valueAt(group, ['matcher']) === matcher,
        isAlone: hooks.length === 1,
      };
    }
    return undefined;
  }

  private async groups(event: string): Promise<unknown[]> {
    const groups = (await this.config.get(['hooks', event])) ?? [];
    if (Array.isArray(groups)) return groups as unknown[];
    throw this.config.refusal(`"${event}" is not a list`);
  }
}
