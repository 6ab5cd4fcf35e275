// Runs one step of the trial within a time limit, and takes back what it opened, however it ends.
import type { Arguments, ToolResult } from '@vscode-mcp/api';
import { messageOf, patchesOf, TIMED_OUT, within, type TrialStep } from '@vscode-mcp/base';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { AbortReason } from '../../protocol/service';

export type CallTool = (name: string, input: Arguments, signal: AbortSignal) => Promise<ToolResult>;

export interface Step {
  readonly name: string;
  /** The short name of the extension that it tries. */
  readonly extension: string;
  /** The public tools that it calls. */
  readonly tools: readonly string[];
  /** What this machine lacks for it, in a sentence. */
  lacks?(): string | undefined;
  /** Gives what it saw, or throws the cause. */
  run(bench: Bench): Promise<string>;
}

export interface Bench {
  readonly signal: AbortSignal;
  /** Writes a file in the scratch folder, and gives its path. */
  write(name: string, text: string): string;
  /** Gives the tool's text. @throws If the tool fails, or its text does not match. */
  call(tool: string, input?: Arguments, expected?: RegExp): Promise<string>;
  /** Makes this call when the step ends, the last first. Ask before opening, since that may fail midway. */
  afterwards(tool: string, input?: Arguments): void;
  saw(patch: string, hasHeld: boolean): void;
}

interface Surroundings {
  readonly folder: string;
  readonly callTool: CallTool;
  readonly signal: AbortSignal;
  readonly patches: Record<string, boolean>;
  /** Gets a sentence for each thing that could not be taken back. */
  readonly left: string[];
}

const LIMITS_MS = { step: 60_000, cleaning: 15_000 };

export async function runStep(
  step: Step,
  { folder, callTool, signal, patches, left }: Surroundings,
  limits = LIMITS_MS,
): Promise<Omit<TrialStep, 'name'>> {
  let lastTool = '';
  const causeOf = (error: unknown): string =>
    `${error instanceof Overdue ? `${lastTool}: ` : ''}${messageOf(error)}`;
  const call = async (tool: string, input: Arguments, until: AbortSignal): Promise<string> => {
    until.throwIfAborted();
    lastTool = tool;
    const result = await callTool(tool, input, until);
    const text = result.content.map((block) => String(block.text ?? '')).join('\n');
    Object.assign(patches, patchesOf(result));
    if (result.isError) throw new Error(`${tool}: ${text}`);
    return text;
  };
  const endings: { tool: string; input: Arguments; isDue: boolean }[] = [];
  const benchFor = (until: AbortSignal): Bench => ({
    signal: until,
    write(name, text) {
      writeFileSync(path.join(folder, name), text);
      return path.join(folder, name);
    },
    async call(tool, input = {}, expected) {
      // A cancel counts only between calls: what is still opening could not be closed.
      signal.throwIfAborted();
      const text = await call(tool, input, until);
      if (expected?.test(text) === false) throw new Error(`${tool} answered: ${text}`);
      for (const ending of endings) ending.isDue = true;
      return text;
    },
    afterwards: (tool, input = {}) => void endings.unshift({ tool, input, isDue: false }),
    saw: (patch, hasHeld) => void (patches[patch] = hasHeld),
  });

  const outcome = await bounded((until) => step.run(benchFor(until)), limits.step).then(
    (detail) => ({ result: 'ok' as const, detail }),
    (error: unknown) => ({ result: 'failed' as const, detail: causeOf(error) }),
  );
  for (const { tool, input, isDue } of endings) {
    await bounded((until) => call(tool, input, until), limits.cleaning).catch((error: unknown) => {
      // If no call has worked since it was asked for, there may be nothing to close.
      if (isDue || error instanceof Overdue) left.push(`After ${step.name}, ${causeOf(error)}`);
    });
  }
  return outcome;
}

class Overdue extends Error {}

async function bounded(
  work: (signal: AbortSignal) => Promise<string>,
  ms: number,
): Promise<string> {
  const controller = new AbortController();
  try {
    const text = await within(work(controller.signal), ms);
    if (text === TIMED_OUT) throw new Overdue(`The step did not end within ${ms / 1000} s.`);
    return text;
  } catch (error) {
    controller.abort('cancelled' satisfies AbortReason);
    throw error;
  }
}
