import type { Call } from '@vscode-mcp/api';
import {
  childEnvironment,
  defineTool,
  Needed,
  Optional,
  realPath,
  workingDirectory,
} from '@vscode-mcp/base';
import { Max } from 'class-validator';
import { formatResult } from './format-result';
import { runCommand } from './run-command';
import { describeShell, shellInvocation } from './shell';

const MAX_OUTPUT_BYTES = 8 * 1024 * 1024;

/** Programs that would wait for a person who cannot see them fail or carry on instead. */
const UNATTENDED = {
  GIT_EDITOR: 'false',
  GIT_SEQUENCE_EDITOR: 'false',
  GIT_MERGE_AUTOEDIT: 'no',
  GIT_TERMINAL_PROMPT: '0',
  EDITOR: 'false',
  VISUAL: 'false',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  TERM: 'dumb',
};

class ExecuteInput {
  @Needed('non-empty string', 'A shell command or script.')
  command!: string;

  @Optional('string', 'Text for its standard input, which is otherwise closed.')
  stdin?: string;

  @Optional('string', 'Where to run. Default: the workspace folder.')
  cwd?: string;

  @Optional('object', 'Variables to add.', { additionalProperties: { type: 'string' } })
  env?: Record<string, string>;

  @Optional(['bash'])
  shell?: 'bash';

  @Optional('from 1', 'Then it is killed. Default 300000.')
  timeout_ms = 300_000;

  @Optional('from 1', `Longer output loses its middle. Default 50000, at most ${MAX_OUTPUT_BYTES}.`)
  @Max(MAX_OUTPUT_BYTES)
  max_output_bytes?: number;
}

export const executeTool = defineTool({
  name: 'execute',
  description: `To build, test or inspect: runs a command in ${describeShell()} to its end, with no terminal and no state between calls. Returns stdout, stderr and the exit code. For servers and prompts use terminal_run.`,
  effect: 'execute',
  headless: true,
  input: ExecuteInput,
  prepare(input, context) {
    assertPassable(input);
    const cwd = workingDirectory(context, input.cwd);
    const { command, env, stdin, max_output_bytes: maxOutputBytes } = input;
    const invocation = shellInvocation(command, input.shell);
    const plan = { invocation, cwd };
    return { command, shell: invocation.file, cwd, env, stdin, maxOutputBytes, plan };
  },
  async run({ stdin, cwd: givenCwd, env, timeout_ms: timeoutMs }, call, { invocation, cwd }) {
    const { maxOutputBytes, signal } = call;
    const outcome = await runCommand({
      invocation,
      stdin,
      cwd,
      // A shell believes an inherited PWD that leads to the same folder through a link.
      env: childEnvironment({ ...UNATTENDED, PWD: cwd, ...env }),
      timeoutMs,
      maxOutputBytes,
      signal,
    });
    call.reportExit(outcome.end === 'timeout' ? null : outcome.end.code);
    const text = formatResult(outcome, { maxOutputBytes, timeoutMs });
    return givenCwd === undefined && isElsewhere(call, cwd) ? `${text}\n[ran in ${cwd}]` : text;
  },
});

function assertPassable({ command, env = {} }: ExecuteInput): void {
  if ([command, ...Object.values(env)].some((text) => text.includes('\0'))) {
    throw new Error('"command" and "env" cannot hold a NUL character. Pass such data in "stdin".');
  }
  const badName = Object.keys(env).find((name) => !/^[^=\0]+$/.test(name));
  if (badName !== undefined) {
    throw new Error(
      `${JSON.stringify(badName)} in "env" is no variable name. Give { "NAME": "value" }.`,
    );
  }
}

function isElsewhere({ client }: Call, cwd: string): boolean {
  return client.directory !== undefined && realPath(client.directory) !== realPath(cwd);
}
