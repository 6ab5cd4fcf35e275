import type { Call } from '@vscode-mcp/api';
import { messageOf, TIMED_OUT, within } from '@vscode-mcp/kit';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { stripVTControlCharacters } from 'node:util';
import type { Deadline } from '../deadline';
import { newOutput } from '../report/output';
import { framesOf } from '../report/stack';
import type { Focus } from '../report/state';
import { clip, lines } from '../report/text';
import { container, referenceTo, targetOf } from '../report/variables';

export const MAX_RESULT_CHARACTERS = 10_000;

export async function evaluate(
  { run, adapter, threadId, frame }: Focus,
  expression: string,
  deadline: Deadline,
  call: Call,
): Promise<string> {
  const { handles } = adapter.pauses;
  const frameId = (frame ?? (await framesOf(adapter, threadId, 1))[0])?.id;
  // Only the `repl` context takes statements.
  const request: Thenable<DebugProtocol.EvaluateResponse['body'] | undefined> =
    adapter.session.customRequest('evaluate', { expression, frameId, context: 'repl' });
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
    body.variablesReference > 0 ? ` ${referenceTo(targetOf(container(body)), handles)}` : '';
  return lines(shown + reference, newOutput(run, call.client.id));
}
