import {
  childEnvironment,
  isObject,
  messageOf,
  spawnTree,
  TIMED_OUT,
  within,
} from '@vscode-mcp/base';
import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { HEADERS_HELPER_MS } from '../delays';
import { ServerFailure } from '../server-failure';

const MAX_OUTPUT = 64 * 1024;

export interface HelperOptions {
  readonly serverName: string;
  readonly folder: string;
}

/** @throws {ServerFailure} Which quotes none of the output, since that holds secrets. */
export async function runHeadersHelper(
  command: string,
  url: string,
  { serverName, folder }: HelperOptions,
): Promise<Record<string, string>> {
  const failure = (what: string): ServerFailure =>
    new ServerFailure(`Its "headersHelper" ${what}.`);
  const env = childEnvironment({
    CLAUDE_CODE_MCP_SERVER_NAME: serverName,
    CLAUDE_CODE_MCP_SERVER_URL: url,
    CLAUDE_PROJECT_DIR: folder,
  });
  // A line of shell, which is not to be looked up as a program.
  const start = (
    _program: string,
    _args: unknown,
    options: SpawnOptions,
  ): ReturnType<typeof spawn> => spawn(command, options);
  const { child, tree } = spawnTree(
    command,
    [],
    {
      shell: true,
      cwd: folder,
      env,
      stdio: ['ignore', 'pipe', 'ignore'],
    },
    start,
  );
  let output = '';
  child.stdout?.setEncoding('utf8').on('data', (text: string) => {
    if (output.length < MAX_OUTPUT) output += text;
  });
  const end = await within(once(child, 'close'), HEADERS_HELPER_MS).catch((error: unknown) => {
    throw failure(`could not be started: ${messageOf(error)}`);
  });
  if (end === TIMED_OUT) {
    await tree.kill();
    throw failure(`did not end within ${HEADERS_HELPER_MS / 1000} s`);
  }
  if (end[0] !== 0) throw failure(`ended with ${end[0] === null ? end[1] : `code ${end[0]}`}`);
  try {
    const headers: unknown = JSON.parse(output.trim());
    if (isObject(headers) && Object.values(headers).every((value) => typeof value === 'string'))
      return Object.fromEntries(new Headers(headers as Record<string, string>));
  } catch {
    // Told below.
  }
  throw failure('must print one JSON object of header names and texts');
}
