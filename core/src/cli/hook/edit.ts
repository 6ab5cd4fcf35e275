// What a client tells its hooks, in one form for all clients.
import { isObject } from '@vscode-mcp/base';
import path from 'node:path';

export interface Edit {
  /** The client's name for this moment, which it wants back. */
  readonly event: string;
  readonly isDone: boolean;
  /** Tells apart the agents of one client. */
  readonly session: string;
  readonly directory: string;
  /** Absolute. They need not exist. */
  readonly files: readonly string[];
}

const PATCHED = /^\s*\*\*\* (?:Add|Update|Delete) File: (.+)(?:\r?\n\*\*\* Move to: (.+))?/gm;

/** Nothing, if it is not about an edit that is to be made or was made. */
export function editOf(input: unknown): Edit | undefined {
  if (!isObject(input) || !isObject(input.tool_input)) return undefined;
  const { hook_event_name: event, tool_input: given, tool_response: response, cwd } = input;
  const isDone = event === 'PostToolUse' || event === 'AfterTool';
  if (!isDone && event !== 'PreToolUse' && event !== 'BeforeTool') return undefined;
  if (isObject(response) && response.error) return undefined;

  const directory = typeof cwd === 'string' ? cwd : process.cwd();
  const absolute = (file: string): string => path.resolve(directory, file.trim());
  const patched = texts(given.command, given.patchText).flatMap((patch) =>
    [...patch.matchAll(PATCHED)].map(([, from, to]) => texts(from, to).map(absolute)),
  );
  const named = texts(given.file_path, given.notebook_path, given.filePath).map(absolute);
  const files = [...new Set([...named, ...patched.flat()])];
  return {
    event,
    isDone,
    session: texts(input.session_id)[0] ?? '',
    directory,
    files,
  };
}

function texts(...values: unknown[]): string[] {
  return values.filter((value) => typeof value === 'string');
}
