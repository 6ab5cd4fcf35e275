// Language clients check only the files that have a tab. A real one flickers, waits for the window,
// and ends in the person's list of closed editors. So we add a tab to the extension host's own copy
// of the tabs, which is all that the clients look at. The window never hears of it.
import type { Disposable } from '@vscode-mcp/api';
import { attempt } from '@vscode-mcp/base';
import * as vscode from 'vscode';

/** How the extension host keeps a tab. */
interface TabRecord {
  readonly apiObject: vscode.Tab;
}

type TabListener = { value(event: vscode.TabChangeEvent): void } | undefined;

const unseen = new WeakSet<vscode.Tab>();

export function isUnseen(tab: vscode.Tab): boolean {
  return unseen.has(tab);
}

/** Nothing in an editor that keeps its tabs in another way. */
export function addUnseenTab(
  input: vscode.TabInputText | vscode.TabInputNotebook,
): Disposable | undefined {
  const { tabGroups } = vscode.window;
  const tab: vscode.Tab = {
    input,
    label: input.uri.path.split('/').at(-1)!,
    get group() {
      return tabGroups.all.find(({ tabs }) => tabs.includes(tab)) ?? tabGroups.activeTabGroup;
    },
    isActive: false,
    isDirty: false,
    isPinned: false,
    isPreview: false,
  };
  const record = { apiObject: tab };
  unseen.add(tab);
  // The window names tabs by their index, so ours stay behind all of its own.
  const insert = (): boolean => {
    const lists = recordLists();
    if (!lists.some((list) => list.includes(record))) lists[0]?.push(record);
    return tabGroups.all.some(({ tabs }) => tabs.includes(tab));
  };
  const remove = (): void => {
    for (const list of recordLists())
      if (list.includes(record)) list.splice(list.indexOf(record), 1);
  };
  if (!insert() || !announce({ opened: [tab], closed: [], changed: [] })) return void remove();

  // When the groups change, the window sends all tabs anew.
  const listener = tabGroups.onDidChangeTabGroups(insert);
  return {
    dispose() {
      listener.dispose();
      remove();
      announce({ opened: [], closed: [tab], changed: [] });
    },
  };
}

/** A group's `tabs` are mapped from its list of records. */
function recordLists(): TabRecord[][] {
  return vscode.window.tabGroups.all.flatMap((group) => {
    const list = arrayBehind<TabRecord>('map', () => group.tabs);
    return list ? [list] : [];
  });
}

/** From its third listener on, an event pushes each new one onto the list of them all. */
function announce(event: vscode.TabChangeEvent): boolean {
  const ours = (): void => {};
  const listen = (): vscode.Disposable => vscode.window.tabGroups.onDidChangeTabs(ours);
  const probes = [listen(), listen()];
  let third: vscode.Disposable | undefined;
  const listeners = [...(arrayBehind<TabListener>('push', () => (third = listen())) ?? [])];
  for (const probe of [...probes, third]) probe?.dispose();
  if (!listeners.some((each) => each?.value === ours)) return false;
  for (const each of listeners) attempt(() => each?.value(event));
  return true;
}

/** The last array on which `action` calls this method. */
function arrayBehind<T>(method: 'map' | 'push', action: () => unknown): T[] | undefined {
  const original = Array.prototype[method] as (...args: unknown[]) => unknown;
  const seen: { array?: T[] } = {};
  function spy(this: T[], ...args: unknown[]): unknown {
    seen.array = this;
    return original.apply(this, args);
  }
  if (!Reflect.set(Array.prototype, method, spy)) return undefined;
  try {
    action();
  } finally {
    Reflect.set(Array.prototype, method, original);
  }
  return seen.array;
}
