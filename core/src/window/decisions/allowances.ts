// What Always Allow stores.
import type { Effect } from '@vscode-mcp/api';
import { isStringArray } from '@vscode-mcp/base';
import { knownProgram } from '../rules/known';
import { nestedIn } from '../rules/runners';
import { literal, spell } from '../rules/words';

export type Allowance =
  | { readonly kind: 'command'; readonly words: readonly string[]; readonly isExact?: boolean }
  | {
      readonly kind: 'tool';
      readonly provider: string;
      readonly tool: string;
      readonly effect: Effect;
      /** See `Preparation.scope`. */
      readonly scope?: string;
    };

export function isAllowance(value: unknown): value is Allowance {
  const { kind, words, provider, tool, effect } = (value ?? {}) as Record<string, unknown>;
  if (kind === 'command') return isStringArray(words) && words.length > 0;
  return kind === 'tool' && isStringArray([provider, tool, effect]);
}

/** `name` goes after "Always Allow", and `scope` says how far that reaches. */
export function describeAllowance(allowance: Allowance): { name: string; scope: string } {
  if (allowance.kind === 'tool') {
    const { tool, effect, scope } = allowance;
    if (scope !== undefined) return { name: `${tool} for ${scope}`, scope: 'no other' };
    return { name: `${tool} (${effect})`, scope: `its calls that ${effect}` };
  }
  const scope = allowance.isExact ? 'exactly this' : 'with harmless arguments too';
  return { name: spell(allowance.words), scope };
}

/** In version 1, a command covered any further arguments, and a tool any call. */
export function fromVersion1(allowance: Allowance): Allowance[] {
  if (allowance.kind === 'command') {
    const words = allowance.words.map(literal);
    const program = nestedIn(words).commands?.[0]?.words[0] ?? words[0]!;
    return [knownProgram(program.value) ? allowance : { ...allowance, isExact: true }];
  }
  const name = `${allowance.provider} ${allowance.tool}`;
  // Which editor command the person had seen was not stored.
  if (name === 'ide run_command') return [];
  return [
    name === 'terminal terminal_create' ? { ...allowance, scope: 'the default shell' } : allowance,
  ];
}
