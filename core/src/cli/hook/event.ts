// What a client tells its hooks, in one form for all clients, and the form of our answer.
import { firstChars, isObject, type AgentEvent } from '@vscode-mcp/base';
import path from 'node:path';
import { dialectOf } from './dialects';
import { EDITS, OWN_READS, ownToolIn, READS } from './tool-names';

export interface HookCall {
  readonly event: Omit<AgentEvent, 'timeout_ms'>;
  /** Our own name for the tool, if it is one of ours. */
  readonly ownTool?: string;
  /** One of our tools that only reads: no window need hear of it. */
  readonly isRead: boolean;
  /** What to print so that the model reads this text. */
  reply(text: string): object;
}

/** By this we know our own words when they come back as a prompt. */
const GO_ON = 'Before you stop, VS Code has this to tell you:';
const PATCHED = /^\s*\*\*\* (?:Add|Update|Delete) File: (.+)(?:\r?\n\*\*\* Move to: (.+))?/gm;
const MAX_PROMPT = 1000;

/** Nothing, if the event cannot concern a change. */
export function hookCallOf(sent: unknown, client: string): HookCall | undefined {
  if (!isObject(sent)) return undefined;
  const dialect = dialectOf(client);
  const input = { ...sent, ...dialect.fields?.(sent) };
  const [name = ''] = texts(input.hook_event_name);
  const [tool] = texts(input.tool_name);
  if (!Object.hasOwn(dialect.moments, name) || READS.test(tool ?? '')) return undefined;
  const moment = dialect.moments[name]!;
  const [prompt] = moment === 'turn_begins' ? texts(input.prompt) : [];
  // A subagent works within its session's turn.
  const isSubagentsTurn = moment.startsWith('turn') && texts(input.agent_id).length > 0;
  if (isSubagentsTurn || prompt?.includes(GO_ON)) return undefined;

  const [directory = process.cwd()] = texts(input.cwd);
  // The first plugin for opencode names no tool, and runs only for edits.
  const named = EDITS.test(tool ?? 'edit') ? filesIn(input.tool_input) : [];
  const files = [...new Set(named.map((file) => path.resolve(directory, file)))];
  const response = input.tool_response;
  const ownTool = ownToolIn(tool ?? '');
  return {
    event: {
      moment,
      directory,
      tool,
      session: texts(input.session_id)[0] ?? '',
      call: texts(input.tool_use_id)[0],
      prompt: prompt && firstChars(prompt, MAX_PROMPT),
      files: files.length > 0 ? files : undefined,
      hasFailed: name.endsWith('Failure') || (isObject(response) && Boolean(response.error)),
      isBackground: isLeftRunning(input.tool_input) || undefined,
      isRepeat: input.stop_hook_active === true,
    },
    ownTool,
    isRead: OWN_READS.test(ownTool ?? ''),
    reply: (text) =>
      moment === 'turn_ends'
        ? dialect.goOn(dialect.promptsItself ? `${GO_ON}\n${text}` : text, name)
        : dialect.context(text, name),
  };
}

function isLeftRunning(given: unknown): boolean {
  const flags = ['run_in_background', 'is_background', 'isBackground', 'background'];
  return isObject(given) && flags.some((flag) => given[flag] === true);
}

function filesIn(given: unknown): string[] {
  if (typeof given === 'string')
    return [...given.matchAll(PATCHED)].flatMap(([, from, to]) => texts(from?.trim(), to?.trim()));
  if (!isObject(given)) return [];
  return [
    ...texts(given.file_path, given.notebook_path, given.filePath, given.path),
    ...[given.command, given.patchText, given.input, given.replacements].flat().flatMap(filesIn),
  ];
}

function texts(...values: unknown[]): string[] {
  return values.filter((value): value is string => typeof value === 'string' && value !== '');
}
