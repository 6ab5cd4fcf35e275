// The editor's commands do not say which providers they asked, and its formatting command cannot be
// told which one to use. The extension host's table of providers serves both.
import * as vscode from 'vscode';

export interface ProviderReply<T> {
  readonly result: T;
  /** The extensions whose providers took the question. `undefined` where the table is out of reach. */
  readonly asked: ReadonlySet<string> | undefined;
  /** What they threw, which the editor only logs. */
  readonly failures: readonly unknown[];
}

interface Watch {
  readonly uri: string;
  readonly methods: readonly string[];
  /** Other extensions' providers are passed over. */
  readonly only?: string;
  /** Called in the turn in which an extension's provider is asked, just before. */
  readonly onAsk?: (extension: string) => void;
  readonly asked: Set<string>;
  readonly failures: unknown[];
}

type Adapter = Record<string, (uri: vscode.Uri, ...rest: unknown[]) => unknown>;

/** The answer of a provider that is passed over, where it cannot be `undefined`. */
const PASSES: Record<string, unknown> = { provideWorkspaceSymbols: { symbols: [] } };

const watches = new Set<Watch>();
let found: { table?: Map<unknown, unknown> } | undefined;

/** Runs `question`, and notes which providers of these methods it reaches for the file or query. */
export async function withProviders<T>(
  { uri, ...wanted }: { uri: vscode.Uri | string } & Pick<Watch, 'methods' | 'only' | 'onAsk'>,
  ask: () => Promise<T>,
): Promise<ProviderReply<T>> {
  const { table } = (found ??= { table: findTable() });
  for (const entry of table?.values() ?? []) {
    for (const method of wanted.methods) wrap(entry, method);
  }
  const watch: Watch = { ...wanted, uri: uri.toString(), asked: new Set(), failures: [] };
  watches.add(watch);
  try {
    return { result: await ask(), asked: table && watch.asked, failures: watch.failures };
  } finally {
    watches.delete(watch);
  }
}

function wrap(entry: unknown, method: string): void {
  const adapter = partOf<Adapter>(entry, method);
  const id = partOf<{ identifier: { value: string } }>(entry, 'identifier')?.identifier.value;
  if (!adapter || !id || Object.hasOwn(adapter, method)) return;
  const original = adapter[method]!;
  adapter[method] = async (uri, ...rest) => {
    const own = [...watches].filter(
      (each) => each.methods.includes(method) && each.uri === `${uri}`,
    );
    if (own.length > 0 && own.every(({ only = id }) => only !== id)) return PASSES[method];
    for (const { asked, onAsk } of own) {
      asked.add(id);
      onAsk?.(id);
    }
    try {
      return await original.call(adapter, uri, ...rest);
    } catch (error) {
      for (const { failures } of own) failures.push(error);
      throw error;
    }
  };
}

/** It is the map that a provider goes into when it is registered. */
function findTable(): Map<unknown, unknown> | undefined {
  const { set } = Map.prototype;
  const tables: Map<unknown, unknown>[] = [];
  Map.prototype.set = function (key: unknown, value: unknown) {
    if (partOf(value, 'provideDefinition') && partOf(value, 'identifier')) tables.push(this);
    return set.call(this, key, value);
  };
  try {
    const nothing = { provideDefinition: () => undefined };
    vscode.languages.registerDefinitionProvider({ scheme: 'vscode-mcp' }, nothing).dispose();
  } finally {
    Map.prototype.set = set;
  }
  return tables[0];
}

/** By shape, because some builds shorten the names of fields. */
function partOf<T>(entry: unknown, member: string): T | undefined {
  const parts: unknown[] = typeof entry === 'object' && entry ? Object.values(entry) : [];
  return parts.find((part) => typeof part === 'object' && part && member in part) as T | undefined;
}
