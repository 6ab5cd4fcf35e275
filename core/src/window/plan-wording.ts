// A plan in words, for the person and for the record.
import { isObject } from '@vscode-mcp/base';
import type { CallPlan } from './plan';

/** A name grows with each level, so this bounds the depth. */
const MAX_NAME = 1000;

/** The commands, then whatever the provider has to say. */
export function summaryOf(
  { commands, summary, input }: CallPlan,
  describeInput: (input: Record<string, unknown>) => string,
): string {
  const lines = commands.map(({ command }) => command);
  if (summary && !lines.includes(summary)) lines.push(summary);
  return input ? describeInput(input) : lines.join('\n');
}

/** `{ a: { b: [1, 2] } }` is `a.b: [1, 2]`. */
export function inWords(
  value: unknown,
  show: (text: string, name: string) => string = (text) => text,
  name = '',
): string[] {
  const isNested = (item: unknown): boolean => typeof item === 'object' && item !== null;
  if (isObject(value) || (Array.isArray(value) && value.some(isNested))) {
    if (name.length > MAX_NAME) return [`${name}: (nested too deeply to show)`];
    const first = Array.isArray(value) ? 1 : undefined;
    const entries = Object.entries(value);
    if (entries.length === 0) return name ? [`${name}: nothing`] : [];
    return entries.flatMap(([key, item]) => {
      const part = first ? String(Number(key) + first) : key;
      return inWords(item, show, name ? `${name}.${part}` : part);
    });
  }
  // Quotes keep a value from passing for the next argument.
  const spelt = (item: unknown): string => {
    const text = show(String(item), name);
    return /^$|[,"]|^\s|\s$/.test(text) && !text.includes('\n') ? JSON.stringify(text) : text;
  };
  return [`${name}: ${Array.isArray(value) ? `[${value.map(spelt).join(', ')}]` : spelt(value)}`];
}
