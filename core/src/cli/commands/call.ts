import type { Arguments } from '@vscode-mcp/api';
import { isObject, messageOf } from '@vscode-mcp/base';
import { text } from 'node:stream/consumers';
import { textOf, withClient, type ClientOptions } from '../client';
import { EXIT, print, printJson } from '../output';

export async function call(
  tool: string,
  json: string | undefined,
  options: ClientOptions & { json?: boolean },
): Promise<void> {
  const input = parseArguments(json === '-' ? await text(process.stdin) : (json ?? '{}'));
  const result = await withClient(options, (client) => client.callTool(tool, input));
  if (options.json) printJson(result);
  else if (result.isError) console.error(textOf(result));
  else print(textOf(result));
  if (result.isError) process.exitCode = EXIT.failed;
}

function parseArguments(json: string): Arguments {
  const advice = `Give one JSON object, quoted for your shell: '{"command": "ls"}'`;
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    throw new Error(`The arguments are not JSON (${messageOf(error)}). ${advice}`, {
      cause: error,
    });
  }
  if (!isObject(value)) throw new Error(`The arguments are not an object. ${advice}`);
  return value;
}
