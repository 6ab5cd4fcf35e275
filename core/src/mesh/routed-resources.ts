import type { Arguments, Disposable } from '@vscode-mcp/api';
import { deferred, messageOf, TIMED_OUT, within } from '@vscode-mcp/base';
import {
  CHECK_WATCHES,
  failure,
  INTERNAL_ERROR,
  INVALID_PARAMS,
  LISTS,
  LISTS_CHANGED,
  PAUSED,
  withoutRepeats,
  type Caller,
  type ResourcesAndPrompts,
  type ResourceOrPromptMethod,
  type ResourceOrPromptRequest,
  type Notification,
  type Reply,
} from '../protocol/service';
import type { Member, Roster } from './roster';
import { callerFor, route } from './routing';

/** A window itself waits up to 2 s for its providers. */
export const LIST_WAIT_MS = 3000;

export interface Routing {
  refresh?(): void;
  isPaused?(): boolean;
  /** As for a call: it waits for a window that is expected back, and throws if none is meant. */
  choose(request: ResourceOrPromptRequest): Promise<Member>;
}

/**
 * Resources and prompts over many windows. These requests have no `session_id`, so a client that
 * could mean several windows gets the lists of all, and whatever just one of them offers.
 */
export class RoutedResourcesAndPrompts implements ResourcesAndPrompts {
  constructor(
    private readonly roster: Roster,
    private readonly routing: Routing,
  ) {}

  async request(request: ResourceOrPromptRequest): Promise<Reply> {
    this.routing.refresh?.();
    const { method, caller } = request;
    const members = this.meantBy(caller);
    if (method === CHECK_WATCHES) return checkWatches(members, request);
    const list = LISTS[method];
    if (list) {
      const lists = await Promise.all(members.map((member) => itemsOf(member, method, request)));
      return { result: { [list.field]: withoutRepeats(list, lists.flat()) } };
    }
    try {
      const member = await (members.length > 1
        ? soleHolder(members, request)
        : this.routing.choose(request));
      if (!member.isLocal && this.routing.isPaused?.()) throw new Error(PAUSED);
      return await member.service.resourcesAndPrompts!.request({
        ...request,
        caller: callerFor(member, caller),
      });
    } catch (error) {
      return failure(INTERNAL_ERROR, messageOf(error));
    }
  }

  watch(caller: Caller, uri: string | undefined, listener: (n: Notification) => void): Disposable {
    this.routing.refresh?.();
    return this.roster.follow(
      () => this.meantBy(caller),
      (member) =>
        member.service.resourcesAndPrompts?.watch(callerFor(member, caller), uri, listener),
      () => uri === undefined && LISTS_CHANGED.forEach(listener),
    );
  }

  private meantBy({ pin, terminal, directory }: Caller): Member[] {
    const chosen = route(this.roster.all, { selector: pin, terminal, directory });
    const windows = 'window' in chosen ? [chosen.window] : (chosen.candidates ?? []);
    return windows.flatMap(({ id }) => this.roster.get(id) ?? []);
  }
}

/** The first refusal, with no wait for a window that is slow. */
function checkWatches(members: Member[], request: ResourceOrPromptRequest): Promise<Reply> {
  const { promise, resolve, reject } = deferred<Reply>();
  const checks = members.map(async (member) => {
    const caller = callerFor(member, request.caller);
    const reply = await member.service.resourcesAndPrompts?.request({ ...request, caller });
    if (reply && 'error' in reply && reply.error.code === INVALID_PARAMS) resolve(reply);
  });
  Promise.all(checks).then(() => resolve({ result: {} }), reject);
  return promise;
}

async function itemsOf(
  member: Member,
  method: ResourceOrPromptMethod,
  request: ResourceOrPromptRequest,
): Promise<Arguments[]> {
  const { resourcesAndPrompts, isFrozen } = member.service;
  const caller = callerFor(member, request.caller);
  const asked = resourcesAndPrompts?.request({ ...request, method, params: {}, caller });
  const reply = await within(asked, isFrozen ? 0 : LIST_WAIT_MS);
  if (!reply || reply === TIMED_OUT || 'error' in reply) return [];
  return reply.result[LISTS[method]!.field] as Arguments[];
}

async function soleHolder(members: Member[], request: ResourceOrPromptRequest): Promise<Member> {
  const { uri, name } = (request.params.ref ?? request.params) as Arguments;
  const holds = async (member: Member): Promise<boolean> => {
    if (typeof uri !== 'string')
      return (await itemsOf(member, 'prompts/list', request)).some((each) => each.name === name);
    const resources = await itemsOf(member, 'resources/list', request);
    if (resources.some((each) => each.uri === uri)) return true;
    const templates = await itemsOf(member, 'resources/templates/list', request);
    return templates.some(({ uriTemplate }) => uri.startsWith(String(uriTemplate).split('{')[0]!));
  };
  const verdicts = await Promise.all(members.map(holds));
  const holders = members.filter((_, at) => verdicts[at]);
  if (holders.length === 1) return holders[0]!;
  throw new Error(
    `${holders.length} of the ${members.length} open windows list it. Start the agent in one window's folder, or name the window: "--session ID" for the bridge, "?session_id=ID" in a URL.`,
  );
}
