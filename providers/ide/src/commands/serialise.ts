import { firstChars } from '@vscode-mcp/base';

const MAX_DEPTH = 12;
const MAX_VALUES = 20_000;

/**
 * JSON for any value, of about `maxLength` at most, and whether any of it was left out.
 * @param simplify Gives the plain form of a value that has one.
 */
export function serialise(
  root: unknown,
  maxLength: number,
  simplify: (value: object) => unknown = () => undefined,
): { json: string; isCut: boolean } {
  const ancestors = new Set<object>();
  let room = maxLength;
  let values = 0;
  let isCut = false;
  const cut = (): string => ((isCut = true), '[cut]');
  const isFull = (): boolean => room <= 0 || values > MAX_VALUES;

  function plain(value: unknown): unknown {
    values++;
    if (typeof value === 'function') return undefined;
    if (typeof value === 'bigint' || typeof value === 'symbol') return plain(String(value));
    if (typeof value === 'string' && value.length > room) {
      const head = firstChars(value, room);
      room = 0;
      return head + cut();
    }
    if (typeof value !== 'object' || value === null) {
      room -= (JSON.stringify(value) ?? '').length + 1;
      return value;
    }
    if (ancestors.has(value)) return plain('[circular]');
    if (ancestors.size >= MAX_DEPTH) return cut();
    ancestors.add(value);
    try {
      room -= 3;
      return members(simplify(value) ?? simplifyBuiltIn(value) ?? value);
    } catch {
      return '[unreadable]';
    } finally {
      ancestors.delete(value);
    }
  }

  function members(value: unknown): unknown {
    if (typeof value !== 'object' || value === null) return plain(value);
    if (Symbol.iterator in value) {
      const items: unknown[] = [];
      for (const item of value as Iterable<unknown>) {
        if (isFull()) return [...items, cut()];
        items.push(plain(item));
      }
      return items;
    }
    const entries: [string, unknown][] = [];
    for (const key of Object.keys(value)) {
      if (isFull()) return Object.fromEntries([...entries, [cut(), true]]);
      room -= key.length + 3;
      entries.push([key, member(value, key)]);
    }
    return Object.fromEntries(entries);
  }

  function member(owner: object, key: string): unknown {
    try {
      return plain((owner as Record<string, unknown>)[key]);
    } catch {
      return '[unreadable]';
    }
  }

  return { json: JSON.stringify(plain(root)) ?? 'null', isCut };
}

function simplifyBuiltIn(value: object): unknown {
  if (value instanceof Error) return `${value.name}: ${value.message}`;
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer)
    return `[${value.byteLength} bytes]`;
  return 'toJSON' in value && typeof value.toJSON === 'function' ? value.toJSON() : undefined;
}
