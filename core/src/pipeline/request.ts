// A call in the words that the person reads before they answer.
import { isObject } from '@vscode-mcp/kit';
import type { ApprovalRequest, Fact } from '../ports';
import { describeAllowance } from '../state/allowances';
import type { Proposal, Question } from './decide';
import type { Plan } from './plan';

/** A name grows with each level, so this bounds the depth. */
const MAX_NAME = 1000;

export function requestFor(
  { tool, clientName, plan }: Proposal,
  { reason, choices, allowances }: Question,
  displayPath: (file: string) => string,
): ApprovalRequest {
  const surroundings = [...plan.commands, plan.given];
  const directories = surroundings.flatMap(({ cwd }) => cwd ?? []);
  const variables = surroundings.flatMap(({ env = {} }) =>
    Object.entries(env).map(([name, value]) => `${name}=${JSON.stringify(value)}`),
  );
  const summary = summaryOf(plan, (input) => inWords(input).join(', '));
  const unnamed = (files: readonly string[]): string[] =>
    files.map(displayPath).filter((file) => !`${summary} ${reason}`.includes(file));
  const facts = [
    fact('Directory', new Set(directories).size === 1 ? [directories[0]!] : directories),
    fact('Target', plan.target === undefined ? [] : [plan.target]),
    fact('Variables', variables),
    fact(
      'Input',
      surroundings.flatMap(({ stdin }) => stdin || []),
    ),
    fact('Changes', unnamed(plan.writes)),
  ].flat();
  return {
    clientName,
    toolName: tool.listing.name,
    summary,
    facts,
    reason,
    choices,
    always: allowances.map((allowance) => ({
      ...describeAllowance(allowance),
      // A button has little room, and this is the only effect that such a tool is asked about.
      ...(allowance.kind === 'tool' &&
        allowance.scope === undefined &&
        tool.tool.effect === 'write' &&
        allowance.effect === 'write' && { name: allowance.tool }),
    })),
    preview: plan.preview,
  };
}

/** The commands, then whatever the provider has to say. */
export function summaryOf(
  { commands, summary, input }: Plan,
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

function fact(label: string, texts: readonly string[]): Fact[] {
  return texts.length > 0 ? [{ label, text: texts.join(', ') }] : [];
}
