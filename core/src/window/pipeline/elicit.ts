import type { Elicitation, ElicitationAnswer } from '@vscode-mcp/api';
import { isObject } from '@vscode-mcp/base';
import type { Asker } from '../../protocol/service';

/** Puts a provider's question to the client, until one of the signals aborts. */
export async function elicit(
  asker: Asker | undefined,
  given: Elicitation,
  signals: readonly (AbortSignal | undefined)[],
): Promise<ElicitationAnswer | undefined> {
  const question = checked(given);
  if (!asker?.modes.includes(question.mode ?? 'form')) return undefined;
  if (signals.some((signal) => signal?.aborted)) return { action: 'cancel' };
  const open = new AbortController();
  const withdraw = (): void => open.abort();
  for (const signal of signals) signal?.addEventListener('abort', withdraw);
  const answer = await asker.ask(question, open.signal);
  for (const signal of signals) signal?.removeEventListener('abort', withdraw);
  return answer;
}

/** A copy, made now so that a value that cannot be sent fails in the provider that gave it. */
function checked(given: Elicitation): Elicitation {
  const copy = JSON.parse(JSON.stringify(given)) as Elicitation;
  const isWhole =
    copy.mode === 'url' ? typeof copy.url === 'string' : isObject(copy.requestedSchema);
  if (typeof copy.message === 'string' && isWhole) return copy;
  throw new Error('A question needs a message, and a requestedSchema or the mode "url" and a url.');
}
