import { isObject, type AgentEvent } from '@vscode-mcp/base';
import { CallDirectories } from '../../state/call-directories';
import type { StateFolder } from '../../state/state-folder';

/** How clients name the tools of an MCP server, or of ours. */
const MAY_BE_OURS = /^mcp[_:]|vscode/i;

/**
 * Keeps a note of the agent's directory for as long as its call may be under way. Never rejects.
 * @param given What the client gave the hook.
 */
export async function noteDirectory(
  state: StateFolder,
  event: Pick<AgentEvent, 'moment' | 'directory' | 'tool' | 'call'>,
  given: unknown,
): Promise<void> {
  const { moment, directory, tool = '' } = event;
  if (!MAY_BE_OURS.test(tool)) return;
  const notes = new CallDirectories(state);
  const input = isObject(given) ? given.tool_input : undefined;
  const call = { id: event.call, input, agentPid: process.ppid };
  if (moment === 'tool_ends') notes.forget(call, directory);
  if (moment === 'tool_starts') await notes.note(call, directory).catch(() => undefined);
}
