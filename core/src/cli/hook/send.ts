// Tells the windows of an agent's event, and collects what they have for its model.
import { AGENT_EVENT, isUnwanted, marker, TIMED_OUT, within } from '@vscode-mcp/base';
import { textOf, withClient } from '../client';
import type { WindowFiles } from './by-window';
import type { HookCall } from './event';

/** For the window's answer to arrive once its own time is up. */
const ANSWER_MS = 800;
const UNCHECKED = marker(
  'incomplete',
  'VS Code could not check what this tool changed. Call get_diagnostics with only_new: true.',
);

interface Options {
  readonly client: string;
  /** Counted from this process's start. */
  readonly deadline: number;
}

/** What to tell the model. It is empty if there is nothing. */
export async function send(
  { event }: HookCall,
  groups: readonly WindowFiles[],
  { client, deadline }: Options,
): Promise<string> {
  const answers = groups.map(async ({ window, files }) => {
    const leftMs = Math.max(Math.round(deadline - performance.now()), 1);
    const input = {
      ...event,
      files: event.files && files,
      timeout_ms: Math.max(leftMs - ANSWER_MS, 1),
    };
    const caller = { client, session: window.sessionId, isNowhere: true };
    const result = await within(
      withClient(caller, (shell) => shell.callTool(AGENT_EVENT, input)),
      leftMs,
    );
    if (result !== TIMED_OUT && !result.isError) return textOf(result);
    const isSilent = event.moment !== 'tool_ends' || (result !== TIMED_OUT && isUnwanted(result));
    return isSilent ? '' : UNCHECKED;
  });
  return [...new Set(await Promise.all(answers))].filter(Boolean).join('\n');
}
