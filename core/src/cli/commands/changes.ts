import type { Arguments, ToolResult } from '@vscode-mcp/api';
import { inert, LIST_TURNS, named, UNDO_TURN, type TurnFacts } from '@vscode-mcp/base';
import { errorCodeOf } from '../../protocol/service';
import { textOf, withClient, type ClientOptions } from '../client';
import { EXIT, print } from '../output';

export async function changes(options: ClientOptions & { json?: boolean }): Promise<void> {
  const result = await ask(LIST_TURNS, {}, options);
  if (result.isError) throw new Error(textOf(result));
  const turns = result._meta?.['vscode-mcp/turns'] as TurnFacts[];
  if (turns.length === 0) return console.error('No agent has changed files in this checkout.');
  print(turns.map((turn) => (options.json ? JSON.stringify(turn) : asText(turn))).join('\n'));
}

export async function undo(
  id: string | undefined,
  options: ClientOptions,
  redo = false,
): Promise<void> {
  const result = await ask(UNDO_TURN, { id, redo }, options);
  if (!result.isError) return print(textOf(result));
  console.error(textOf(result));
  process.exitCode = errorCodeOf(result) === 'refused' ? EXIT.failed : EXIT.error;
}

async function ask(tool: string, input: Arguments, options: ClientOptions): Promise<ToolResult> {
  const result = await withClient(options, (client) => client.callTool(tool, input));
  if (errorCodeOf(result) !== 'unknown-tool') return result;
  throw new Error(
    'The window lacks the extension VS Code MCP: Changes. Run "vscode-mcp install", then reload the window.',
  );
}

function asText({ id, time, client, prompt, files, state, notKept }: TurnFacts): string {
  // Swedish writes a date as ISO does, and this is the local time.
  const heading = [id, new Date(time).toLocaleString('sv'), state, inert(client), inert(prompt)];
  const list = (paths: readonly string[]): string => named(paths.map((path) => inert(path)));
  const lost = notKept.length > 0 ? `; not kept: ${list(notKept)}` : '';
  return `${heading.filter(Boolean).join('  ')}\n    ${list(files)}${lost}`;
}
