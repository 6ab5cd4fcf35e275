import { TIMED_OUT, within } from '@vscode-mcp/base';
import {
  CHECK_WATCHES,
  INVALID_PARAMS,
  type AbortReason,
  type Caller,
  type Failure,
  type ResourcesAndPrompts,
} from '../service';

/** A window that is this slow still keeps to its limit, and starts the watches as it finds room. */
const CHECK_MS = 3000;

/**
 * The refusal for a client whose new watches are over a window's limit. They are made first and
 * checked after, so that two processes cannot both be promised the last place.
 */
export async function watchRefusal(
  resourcesAndPrompts: ResourcesAndPrompts,
  caller: Caller,
  uris: readonly string[],
): Promise<Failure | undefined> {
  const asking = new AbortController();
  const reply = await within(
    resourcesAndPrompts.request({
      method: CHECK_WATCHES,
      params: { uris },
      caller,
      signal: asking.signal,
      progress: () => undefined,
      log: () => undefined,
    }),
    CHECK_MS,
  );
  if (reply === TIMED_OUT) asking.abort('cancelled' satisfies AbortReason);
  else if ('error' in reply && reply.error.code === INVALID_PARAMS) return reply;
  return undefined;
}
