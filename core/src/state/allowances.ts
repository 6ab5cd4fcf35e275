// What Always Allow stores.
import type { Effect } from '@vscode-mcp/api';
import { spell } from '../rules/words';
import { isStringArray } from './window-records';

export type Allowance =
  | { readonly kind: 'command'; readonly words: readonly string[]; readonly isExact?: boolean }
  | {
      readonly kind: 'tool';
      readonly provider: string;
      readonly tool: string;
      readonly effect: Effect;
    };

export function isAllowance(value: unknown): value is Allowance {
  const { kind, words, provider, tool, effect } = (value ?? {}) as Record<string, unknown>;
  if (kind === 'command') return isStringArray(words) && words.length > 0;
  return kind === 'tool' && isStringArray([provider, tool, effect]);
}

/** `name` goes after "Always Allow", and `scope` says how far that reaches. */
export function describeAllowance(allowance: Allowance): { name: string; scope: string } {
  if (allowance.kind === 'tool') {
    const { tool, effect } = allowance;
    return { name: `${tool} (${effect})`, scope: `its calls that ${effect}` };
  }
  const scope = allowance.isExact ? 'exactly this' : 'with more arguments too';
  return { name: spell(allowance.words), scope };
}
