// How each client words its events, and in which form an answer reaches its model.
import { isObject, type AgentEvent } from '@vscode-mcp/base';

export type Input = Record<string, unknown>;

export interface Dialect {
  readonly moments: Readonly<Record<string, AgentEvent['moment']>>;
  /** Those of its fields that Claude Code would name or fill otherwise. */
  fields?(input: Input): Input;
  context(text: string, event: string): object;
  goOn(text: string, event: string): object;
  /** What it is told at a stop comes back to us as a prompt. */
  readonly promptsItself?: boolean;
}

const claude: Dialect = {
  moments: {
    UserPromptSubmit: 'turn_begins',
    PreToolUse: 'tool_starts',
    PostToolUse: 'tool_ends',
    PostToolUseFailure: 'tool_ends',
    Stop: 'turn_ends',
  },
  context: (additionalContext, hookEventName) => ({
    hookSpecificOutput: { hookEventName, additionalContext },
  }),
  goOn: (reason) => ({ decision: 'block', reason }),
};

const gemini: Dialect = {
  ...claude,
  moments: {
    BeforeAgent: 'turn_begins',
    BeforeTool: 'tool_starts',
    AfterTool: 'tool_ends',
    AfterAgent: 'turn_ends',
  },
  promptsItself: true,
};

/** The command line reads an answer's outer fields, and VS Code's chat its inner ones. */
const copilot: Dialect = {
  moments: claude.moments,
  fields: (input) => ({ session_id: input.parent_agent_id ?? input.session_id }),
  context: (text, event) => ({ additionalContext: text, ...claude.context(text, event) }),
  goOn: (text, event) => ({
    ...claude.goOn(text, event),
    hookSpecificOutput: { hookEventName: event, ...claude.goOn(text, event) },
  }),
  promptsItself: true,
};

const cursor: Dialect = {
  moments: {
    beforeSubmitPrompt: 'turn_begins',
    preToolUse: 'tool_starts',
    postToolUse: 'tool_ends',
    postToolUseFailure: 'tool_ends',
    stop: 'turn_ends',
  },
  fields: ({ conversation_id, cwd, workspace_roots, tool_name, loop_count, status }) => ({
    session_id: conversation_id,
    // On Windows a root is spelt as in a URL: /c:/shop.
    cwd: replaced(cwd || [workspace_roots].flat()[0], /^\/(?=[a-z]:)/i, ''),
    // It does not name the server, so any such tool may be ours.
    tool_name: replaced(tool_name, /^MCP:/, 'mcp_vscode-mcp_'),
    // A turn that the person has stopped stays stopped.
    stop_hook_active: Number(loop_count) > 0 || status === 'aborted' || status === 'error',
  }),
  context: (text) => ({ additional_context: text }),
  goOn: (text) => ({ followup_message: text }),
  promptsItself: true,
};

/** Our plugin speaks for it. */
const opencode: Dialect = { ...claude, promptsItself: true };

const DIALECTS = new Map(Object.entries({ gemini, copilot, cursor, opencode }));

/** Codex has Claude Code's, and so has any client that we do not know. */
export function dialectOf(client: string): Dialect {
  return DIALECTS.get(client) ?? claude;
}

/** Cursor and VS Code's chat also run the hooks in Claude Code's settings, with their own words. */
export function senderOf(input: unknown, named: string): string {
  if (named !== 'claude' || !isObject(input)) return named;
  if ('cursor_version' in input) return 'cursor';
  const isClaude = 'permission_mode' in input || 'prompt_id' in input;
  return 'timestamp' in input && !isClaude ? 'copilot' : named;
}

function replaced(value: unknown, pattern: RegExp, replacement: string): unknown {
  return typeof value === 'string' ? value.replace(pattern, replacement) : value;
}
