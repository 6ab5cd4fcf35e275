import type { Provider, StatusItem, Tool } from '@vscode-mcp/api';
import { Deadline, inert, messageOf, TIMED_OUT, within } from '@vscode-mcp/base';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { setMaxListeners } from 'node:events';
import type { Log } from '../ports';
import { checkTool, type RegisteredTool, type ToolOwner } from './registered-tool';

/** Just under the promised 2 s, which includes our own work. */
const PROVIDE_WAIT_MS = 1900;
const CHECK_SLICE_MS = 10;

interface Load {
  readonly controller: AbortController;
  state: 'awaited' | 'overdue' | 'done';
  waited?: Promise<void>;
}

/** One provider's tools: asked for on demand, and kept until it says that they changed. */
export class ProviderEntry implements ToolOwner {
  readonly id: string;
  tools: readonly RegisteredTool[] = [];
  status: readonly StatusItem[] = [];
  private readonly ending = new AbortController();
  readonly lifetime = this.ending.signal;
  private readonly checked = new WeakMap<Tool, RegisteredTool>();
  private load?: Load;
  private stale = true;

  constructor(
    readonly provider: Provider,
    readonly extensionId: string,
    private readonly log: Log,
    /** `announce` is false where every client that could hold a list is about to get this one. */
    private readonly onChange: (announce: boolean) => void,
  ) {
    this.id = provider.id;
    // Each running call listens.
    setMaxListeners(0, this.lifetime);
  }

  /** A promise only if `tools` is worth waiting for. */
  ready(): Promise<void> | undefined {
    if (this.stale && this.load?.state !== 'awaited') this.startLoad();
    return this.load?.state === 'awaited' ? this.load.waited : undefined;
  }

  invalidate(): void {
    if (this.stale) return;
    this.stale = true;
    if (this.load?.state !== 'awaited') this.onChange(true);
  }

  warn(message: string): void {
    this.log('warning', `[${this.id}] ${message}`);
  }

  dispose(): void {
    this.load?.controller.abort();
    this.ending.abort();
  }

  private startLoad(): void {
    // A provider that has kept us waiting once is not waited for again until it answers.
    const state = this.load?.state === 'overdue' ? 'overdue' : 'awaited';
    if (state === 'overdue') this.load?.controller.abort();
    const load: Load = { controller: new AbortController(), state };
    this.load = load;
    this.stale = false;

    const loaded = this.fetchTools(load.controller.signal).then((tools) => {
      if (load.controller.signal.aborted) return;
      const announce = load.state === 'overdue' || this.stale;
      load.state = 'done';
      this.tools = tools;
      this.onChange(announce);
    });
    if (state === 'overdue') return;
    load.waited = within(loaded, PROVIDE_WAIT_MS).then((outcome) => {
      if (outcome !== TIMED_OUT) return;
      load.state = 'overdue';
      this.warn('provideTools has not answered in 2 s. Its tools will be listed when it does.');
      if (this.stale) this.onChange(true);
    });
  }

  private async fetchTools(signal: AbortSignal): Promise<RegisteredTool[]> {
    try {
      const tools = await this.provider.provideTools(signal);
      if (!Array.isArray(tools)) throw new Error('it must return an array of tools');
      return await this.checkAll(tools as Tool[]);
    } catch (error) {
      if (!signal.aborted) this.warn(`provideTools failed: ${messageOf(error)}`);
      return [];
    }
  }

  private async checkAll(tools: readonly Tool[]): Promise<RegisteredTool[]> {
    const good: RegisteredTool[] = [];
    let slice = new Deadline(CHECK_SLICE_MS);
    for (const tool of tools) {
      try {
        // A provider may change a plain tool in place; a frozen one need not be checked again.
        const registered = this.checked.get(tool) ?? checkTool(tool, this);
        if (Object.isFrozen(tool)) this.checked.set(tool, registered);
        good.push(registered);
      } catch (error) {
        this.warn(`Dropped the tool "${inert(String(tool?.name))}": ${messageOf(error)}.`);
      }
      if (slice.isOver) {
        await nextTurn();
        slice = new Deadline(CHECK_SLICE_MS);
      }
    }
    return good;
  }
}
