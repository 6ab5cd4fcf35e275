import type { Tool } from '@vscode-mcp/api';
import { Deadline, defineTool, messageOf, Optional } from '@vscode-mcp/base';
import type { Configuration } from '../../common/configuration';
import { lines } from '../../common/text';
import { askToSave, noteSaving, noteUnsaved } from '../../common/unsaved-work';
import type { Debugging } from '../debugging';
import { approvalFor } from '../launch/approval';
import type { StartContext } from '../launch/debug-test';
import { assertUnchanged, planStart, type LaunchPlan } from '../launch/plan';
import type { DebugRun } from '../session/run';
import { DEFAULT_TIMEOUT_MS } from './inputs';
import { awaitStopOrEnd } from './waiting';

export class StartInput {
  @Optional('string', 'As in launch.json.')
  name?: string;

  @Optional('object', 'A launch or attach configuration.')
  config?: Configuration;

  @Optional('non-empty string', 'A program to debug.')
  file?: string;

  @Optional('non-empty string', 'As run_tests names it. file narrows it.')
  test?: string;

  @Optional('non-empty string', 'Such as: npx vitest run a.test.ts')
  command?: string;

  @Optional('from 0')
  timeout_ms = DEFAULT_TIMEOUT_MS;
}

export function startTool(debugging: Debugging): Tool {
  return defineTool({
    name: 'debug_start',
    description:
      'Runs a program in the debugger, from one of name, config, file, test or command. Set breakpoints first. Waits (30 s by default) and returns the first stop with its locals, or the end.',
    effect: 'execute',
    input: StartInput,
    async prepare(input, context) {
      const plan = await planStart(input, context);
      return { plan, ...approvalFor(plan), ...askToSave(plan.saves, context) };
    },
    async run({ timeout_ms }, call, plan) {
      await assertUnchanged(plan);
      return startPlan(debugging, plan, { call, deadline: new Deadline(timeout_ms) });
    },
  });
}

/** @param follow Gives the result, once all have started. By default that is the first stop. */
export async function startPlan(
  debugging: Debugging,
  plan: LaunchPlan,
  { call, deadline, onSession }: Omit<StartContext, 'saved'>,
  follow = (runs: DebugRun[]) =>
    awaitStopOrEnd(debugging, { runs, accepts: () => true, deadline }, call),
): Promise<string> {
  const saved = new Set<string>();
  const savedNote = (): string | false => noteSaving(saved, call);
  try {
    const runs = await debugging.launcher.start(plan, { call, deadline, saved, onSession });
    if (!Array.isArray(runs)) {
      return lines(
        savedNote(),
        `[STILL RUNNING — the preLaunchTask "${runs.name}" was not done in ${deadline}, so the debugger has not started. Call again to go on waiting for it.]`,
      );
    }
    const unsaved = noteUnsaved('the program runs', call);
    return lines(await follow(runs), savedNote(), unsaved);
  } catch (error) {
    throw new Error(lines(messageOf(error), savedNote()), { cause: error });
  }
}
