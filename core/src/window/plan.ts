import type { Arguments, Effect, FileEdit, PlannedCommand, Preparation } from '@vscode-mcp/api';
import { isObject } from '@vscode-mcp/base';
import { EFFECTS, type RegisteredTool } from './registry/registered-tool';

/** A `Preparation`, checked and copied, so that nothing in it changes once the person has read it. */
export interface CallPlan {
  readonly effect: Effect;
  readonly commands: readonly PlannedCommand[];
  /** What a call with no command gives to its target. */
  readonly given: Omit<PlannedCommand, 'command'>;
  readonly summary?: string;
  /** The call's arguments, where nothing else says what it does. */
  readonly input?: Arguments;
  readonly target?: string;
  readonly scope?: string;
  readonly mustAsk?: string;
  readonly reads: readonly string[];
  readonly writes: readonly string[];
  preview?(): Promise<readonly FileEdit[]>;
}

/** A provider may be plain JavaScript, so no member's type is taken on trust. */
export function planOf(
  prepared: Preparation,
  { tool }: RegisteredTool,
  input: Arguments,
): CallPlan {
  const commands = [...listOf(prepared.commands), prepared].flatMap((each) =>
    typeof each?.command === 'string' ? [{ command: each.command, ...surroundingsOf(each) }] : [],
  );
  const given = typeof prepared.command === 'string' ? {} : surroundingsOf(prepared);
  const summary = prepared.summary == null ? undefined : String(prepared.summary);
  const isDescribed = commands.length > 0 || summary !== undefined || given.stdin !== undefined;
  return {
    effect: EFFECTS.includes(prepared.effect) ? prepared.effect! : tool.effect,
    commands,
    given,
    summary,
    input: isDescribed ? undefined : input,
    target: textOf(prepared.target),
    scope: textOf(prepared.scope),
    mustAsk: textOf(prepared.mustAsk),
    reads: listOf(prepared.reads).filter(textOf),
    writes: listOf(prepared.writes).filter(textOf),
    preview: typeof prepared.preview === 'function' ? async () => prepared.preview!() : undefined,
  };
}

function surroundingsOf({ shell, cwd, env, stdin }: Preparation): CallPlan['given'] {
  return {
    shell: textOf(shell),
    cwd: textOf(cwd),
    env: isObject(env) && Object.keys(env).length > 0 ? { ...env } : undefined,
    stdin: textOf(stdin),
  };
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

function listOf<T>(value: readonly T[] | undefined): readonly T[] {
  return Array.isArray(value) ? (value as T[]) : [];
}
