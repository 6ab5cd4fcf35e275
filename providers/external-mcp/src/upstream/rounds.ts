// In revision 2026-07-28, a server asks by ending the request, which is then sent with the answers.
import { isInputRequiredResult, isSpecType } from '@modelcontextprotocol/client';
import type { Elicitation, ElicitationAnswer } from '@vscode-mcp/api';
import { setTimeout as sleep } from 'node:timers/promises';
import { EMPTY_ROUND_MS } from '../delays';
import type { JsonObject } from '../json';
import { ServerFailure } from '../server-failure';

const MAX_ROUNDS = 100;

export interface Answerer {
  readonly signal: AbortSignal;
  roots(): JsonObject;
  elicit(question: Elicitation): Promise<ElicitationAnswer>;
}

/** @param send Sends the request, with these further params. */
export async function untilComplete(
  send: (more: JsonObject) => Promise<JsonObject>,
  answerer: Answerer,
): Promise<JsonObject> {
  let more: JsonObject = {};
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const result = await send(more);
    if (!isInputRequiredResult(result)) return result;
    const requests = Object.entries(result.inputRequests ?? {});
    const refused = requests.find(
      ([, request]) =>
        request?.method !== 'roots/list' && !isSpecType.ElicitRequest(withId(request)),
    );
    if (refused) {
      const method = JSON.stringify(refused[1]?.method);
      throw new ServerFailure(
        `It needs an answer to a ${method} request that cannot be passed on.`,
      );
    }
    if (requests.length === 0) await sleep(EMPTY_ROUND_MS, 0, { signal: answerer.signal });
    const answers = requests.map(async ([key, { method, params }]) => [
      key,
      method === 'roots/list'
        ? answerer.roots()
        : await answerer.elicit({ ...(params as Elicitation), key }),
    ]);
    more = {
      ...(requests.length > 0 && {
        inputResponses: Object.fromEntries(await Promise.all(answers)),
      }),
      requestState: result.requestState,
    };
  }
  throw new ServerFailure(`It still asked for more after ${MAX_ROUNDS} rounds.`);
}

/** The SDK's check wants the id that earlier revisions gave a page. */
function withId(request: { params?: object } | undefined): unknown {
  return { ...request, params: { elicitationId: '', ...request?.params } };
}
