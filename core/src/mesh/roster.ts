import type { Disposable } from '@vscode-mcp/api';
import { Emitter } from '@vscode-mcp/base';
import type { ToolService } from '../protocol/service';
import type { WindowInfo } from '../state/window-records';

/** How long a window that has left may take to come back from a reload. */
export const RELOAD_MS = 15_000;
/** How long a running window may take to find a new hub. */
export const REJOIN_MS = 5000;

export interface Member extends WindowInfo {
  readonly service: ToolService & { readonly isFrozen?: boolean };
}

/**
 * The windows that calls can reach, and those that are expected back. Routing counts both, so
 * that a call meant for a window that is reloading never lands in its neighbour.
 */
export class Roster {
  private readonly present = new Map<string, { member: Member; toolChanges: Disposable }>();
  private readonly awaited = new Map<string, { window: WindowInfo; timer: NodeJS.Timeout }>();
  private readonly changed = new Emitter();
  private readonly toolsChanged = new Emitter();
  private announcing?: NodeJS.Immediate;

  readonly onDidChange = this.changed.event;
  readonly onDidChangeTools = this.toolsChanged.event;

  /** Those on this machine first. */
  get members(): Member[] {
    const all = [...this.present.values()].map(({ member }) => member);
    return [...all.filter(({ isLocal }) => isLocal), ...all.filter(({ isLocal }) => !isLocal)];
  }

  get expected(): WindowInfo[] {
    return [...this.awaited.values()].map(({ window }) => window);
  }

  /** The members, and those that are expected back. */
  get all(): WindowInfo[] {
    return [...this.members, ...this.expected];
  }

  get(id: string): Member | undefined {
    return this.present.get(id)?.member;
  }

  /** In place of any member with the same id. */
  add(member: Member): void {
    this.stopExpecting(member.id);
    this.present.get(member.id)?.toolChanges.dispose();
    const toolChanges = member.service.onDidChangeTools(() => this.announceTools());
    this.present.set(member.id, { member, toolChanges });
    this.changed.fire();
    this.announceTools();
  }

  remove(id: string): void {
    const entry = this.present.get(id);
    if (!entry) return;
    entry.toolChanges.dispose();
    this.present.delete(id);
    const { service, isHub, ...window } = entry.member;
    this.expect(window, RELOAD_MS);
    this.changed.fire();
    this.announceTools();
  }

  expect(window: WindowInfo, forMs: number): void {
    if (this.present.has(window.id)) return;
    this.stopExpecting(window.id);
    const giveUp = (): void => {
      this.awaited.delete(window.id);
      this.changed.fire();
    };
    this.awaited.set(window.id, {
      window,
      timer: setTimeout(giveUp, Math.min(forMs, RELOAD_MS)),
    });
  }

  /**
   * Keeps a subscription to each member that `choose` gives, as windows come and go.
   * @param onMoved Those members have changed.
   */
  follow(
    choose: () => readonly Member[],
    subscribe: (member: Member) => Disposable | undefined,
    onMoved?: () => void,
  ): Disposable {
    const open = new Map<Member, Disposable | undefined>();
    const isSame = (a: Member) => (b: Member) => a.id === b.id && a.service === b.service;
    const update = (): boolean => {
      const [before, now] = [[...open.keys()], choose()];
      const gone = before.filter((member) => !now.some(isSame(member)));
      const added = now.filter((member) => !before.some(isSame(member)));
      for (const member of gone) {
        open.get(member)?.dispose();
        open.delete(member);
      }
      for (const member of added) open.set(member, subscribe(member));
      return gone.length + added.length > 0;
    };
    update();
    const changes = this.onDidChange(() => update() && onMoved?.());
    return { dispose: () => [changes, ...open.values()].forEach((each) => each?.dispose()) };
  }

  /** Once for a burst, as when every window joins a new hub. */
  announceTools(): void {
    this.announcing ??= setImmediate(() => {
      this.announcing = undefined;
      this.toolsChanged.fire();
    });
  }

  dispose(): void {
    for (const { toolChanges } of this.present.values()) toolChanges.dispose();
    for (const id of this.awaited.keys()) this.stopExpecting(id);
  }

  private stopExpecting(id: string): void {
    clearTimeout(this.awaited.get(id)?.timer);
    this.awaited.delete(id);
  }
}
