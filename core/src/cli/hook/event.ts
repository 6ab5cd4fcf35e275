// What a client tells its hooks, in one form for all clients, and the form of our answer.
import { firstChars, isObject, type AgentEvent } from '@vscode-mcp/base';
import path from 'node:path';

export interface HookCall {
  readonly event: Omit<AgentEvent, 'timeout_ms'>;
  /** What to print so that the model reads this text. */
  reply(text: string): object;
}

const MOMENTS: Record<string, AgentEvent['moment']> = {
  UserPromptSubmit: 'turn_begins',
  BeforeAgent: 'turn_begins',
  PreToolUse: 'tool_starts',
  BeforeTool: 'tool_starts',
  PostToolUse: 'tool_ends',
  PostToolUseFailure: 'tool_ends',
  AfterTool: 'tool_ends',
  Stop: 'turn_ends',
  AfterAgent: 'turn_ends',
};
const EDITS = /^(edit|multiedit|write|notebookedit|apply_patch|patch|write_file|replace)$/i;
const READS = /^(read|glob|grep|ls|webfetch|websearch|todowrite|task|agent|read_file)$/i;
const PATCHED = /^\s*\*\*\* (?:Add|Update|Delete) File: (.+)(?:\r?\n\*\*\* Move to: (.+))?/gm;
const MAX_PROMPT = 1000;

/** Nothing, if the event cannot concern a change. */
export function hookCallOf(input: unknown): HookCall | undefined {
  if (!isObject(input) || typeof input.hook_event_name !== 'string') return undefined;
  const { hook_event_name: name, tool_input: given, tool_response: response } = input;
  const moment = MOMENTS[name];
  const [tool] = texts(input.tool_name);
  if (!moment || READS.test(tool ?? '')) return undefined;
  const [directory = process.cwd()] = texts(input.cwd);
  const isEdit = isObject(given) && EDITS.test(tool ?? 'edit');
  const files = isEdit ? filesIn(given).map((file) => path.resolve(directory, file.trim())) : [];
  const event = {
    moment,
    directory,
    tool,
    session: texts(input.session_id)[0] ?? '',
    call: texts(input.tool_use_id)[0],
    prompt: texts(input.prompt).map((text) => firstChars(text, MAX_PROMPT))[0],
    files: files.length > 0 ? [...new Set(files)] : undefined,
    hasFailed: name === 'PostToolUseFailure' || (isObject(response) && Boolean(response.error)),
    isRepeat: input.stop_hook_active === true,
  };
  const reply = (text: string): object =>
    moment === 'turn_ends'
      ? { decision: 'block', reason: text }
      : { hookSpecificOutput: { hookEventName: name, additionalContext: text } };
  return { event, reply };
}

function filesIn(given: Record<string, unknown>): string[] {
  const patched = texts(given.command, given.patchText).flatMap((patch) =>
    [...patch.matchAll(PATCHED)].flatMap(([, from, to]) => texts(from, to)),
  );
  return [...texts(given.file_path, given.notebook_path, given.filePath), ...patched];
}

function texts(...values: unknown[]): string[] {
  return values.filter((value) => typeof value === 'string');
}
