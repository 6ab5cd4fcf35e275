import type { Call } from '@vscode-mcp/api';
import { messageOf, TIMED_OUT, within, type Deadline } from '@vscode-mcp/base';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { stripVTControlCharacters } from 'node:util';
import { clip, lines } from '../../common/text';
import { newOutput } from '../report/output';
import { stackOf } from '../report/stack';
import type { PausedThread } from '../report/state';
import { isDelve, isLldb, needsCall } from '../session/native';
import { handleTargetOf, referenceTo, rootNode } from '../values/variables';

export const MAX_RESULT_CHARACTERS = 10_000;

export async function evaluate(
  { run, adapter, threadId, frame }: PausedThread,
  expression: string,
  deadline: Deadline,
  call: Call,
): Promise<string> {
  const { handles } = adapter.pauses;
  const frameId = (frame ?? (await stackOf(adapter, threadId)).shown)?.id;
  // Only the `repl` context takes statements. But there lldb takes `c` or `n + 1` for a command.
  const context = isLldb(adapter.session.type) && !expression.startsWith('`') ? 'watch' : 'repl';
  const send = async (text: string): Promise<DebugProtocol.EvaluateResponse['body'] | undefined> =>
    adapter.send<DebugProtocol.EvaluateResponse>('evaluate', {
      expression: text,
      frameId,
      context,
    });
  const request = send(expression).catch((error) => {
    if (isDelve(adapter.session.type) && needsCall(messageOf(error)))
      return send(`call ${expression}`);
    throw error;
  });
  const body = await within(request, deadline.left, call.signal).catch((error) => {
    const cause = clip(stripVTControlCharacters(messageOf(error)).trim(), MAX_RESULT_CHARACTERS);
    throw new Error(`The evaluation failed: ${cause}`);
  });
  if (body === TIMED_OUT) {
    return `[STILL RUNNING — the evaluation did not end in ${deadline}. If it never will, call debug_stop.]`;
  }
  if (!body) throw new Error('The session ended during the evaluation. See debug_console_output.');

  const value = stripVTControlCharacters(body.result ?? '');
  const shown =
    clip(value, MAX_RESULT_CHARACTERS, '; evaluate a slice for the rest') || '(no value)';
  const reference =
    body.variablesReference > 0 ? ` ${referenceTo(handleTargetOf(rootNode(body)), handles)}` : '';
  return lines(shown + reference, newOutput(run, call.client.id));
}
