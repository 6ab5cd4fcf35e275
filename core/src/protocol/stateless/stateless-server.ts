import {
  ElicitResultSchema,
  ErrorCode,
  type JSONRPCRequest,
} from '@modelcontextprotocol/sdk/types.js';
import type { Arguments, Disposable } from '@vscode-mcp/api';
import { isObject, messageOf, RecentMap } from '@vscode-mcp/base';
import { randomUUID } from 'node:crypto';
import { answer, capabilitiesOf, type ServerOptions } from '../mcp/methods';
import { PRODUCT } from '../../state/product';
import {
  failure,
  mayHaveRun,
  QUESTION_MS,
  RESOURCE_NOT_FOUND,
  type Caller,
  type Notification,
  type Reply,
} from '../service';
import { META, readEnvelope, REVISION, type Envelope } from './envelope';
import { SuspendableRequest, type Round } from './suspendable-request';
import { listen } from './listen';

const MAX_WAITING = 1000;
const MAX_CLIENTS = 1000;
const CACHEABLE = /^(server\/discover|resources\/read|.*\/list)$/;

/** What a transport gives with each request. */
export interface Line {
  /** Its reason is an `AbortReason`. */
  readonly signal: AbortSignal;
  caller(envelope: Envelope): Caller;
  notify(notification: Notification): void;
}

/** A `ToolService` in revision 2026-07-28, for any number of clients and over any transport. */
export class StatelessServer {
  /** Calls that wait for an answer, by the `requestState` that will come with it. */
  private readonly waiting = new Map<string, { job: SuspendableRequest; timer: NodeJS.Timeout }>();
  /** For each client, how many changes there had been when it last listed the tools. */
  private readonly listedAt = new RecentMap<string, number>(MAX_CLIENTS);
  private readonly toolChanges: Disposable;
  private changes = 0;

  constructor(private readonly options: ServerOptions) {
    this.toolChanges = options.service.onDidChangeTools(() => this.changes++);
  }

  /** Never rejects. Once the signal has aborted, the reply is not to be sent. */
  async serve(request: JSONRPCRequest, line: Line): Promise<Reply> {
    const reply = await this.reply(request, line);
    if ('result' in reply) return { result: stamp(request.method, reply.result) };
    if (reply.error.code !== RESOURCE_NOT_FOUND) return reply;
    return { error: { ...reply.error, code: ErrorCode.InvalidParams } };
  }

  dispose(): void {
    this.toolChanges.dispose();
    for (const state of this.waiting.keys()) this.take(state)?.abort('disconnected');
  }

  private async reply({ id, method, params = {} }: JSONRPCRequest, line: Line): Promise<Reply> {
    const envelope = readEnvelope(params);
    if ('error' in envelope) return envelope;
    const { service, instructions } = this.options;
    if (method === 'server/discover') {
      const capabilities = capabilitiesOf(service);
      return { result: { supportedVersions: [REVISION], capabilities, instructions } };
    }
    const caller = line.caller(envelope);
    if (method === 'subscriptions/listen') {
      const isBehind = (this.listedAt.get(caller.id) ?? this.changes) < this.changes;
      return listen(service, params, { ...line, id, caller, isBehind });
    }
    if (method === 'tools/list') this.listedAt.set(caller.id, this.changes);

    const { inputResponses: answers = {} } = params;
    if (!areAnswers(answers))
      return failure(ErrorCode.InvalidParams, 'inputResponses must hold an ElicitResult by key.');
    const job = this.jobFor(method, params, caller, envelope);
    if (!job) {
      const cause = `That requestState is not this call's, has been used, or is over ${QUESTION_MS / 60_000} minutes old.`;
      return failure(ErrorCode.InvalidParams, mayHaveRun(cause).message);
    }
    const outcome = await job.advance({ ...line, envelope, answers });
    if (!('inputRequests' in outcome)) return outcome;
    return { result: { resultType: 'input_required', ...outcome, requestState: this.keep(job) } };
  }

  private jobFor(
    method: string,
    params: Arguments,
    caller: Caller,
    { callId }: Envelope,
  ): SuspendableRequest | undefined {
    const { heartbeatMs } = this.options;
    const { requestState: state, name, uri } = params;
    const subject = JSON.stringify([method, name ?? uri, callId]);
    const isOwn = (job?: SuspendableRequest): boolean =>
      job?.caller.id === caller.id && job.subject === subject;
    if (state === undefined) {
      // The stream that carried its question was lost, so it is asked again.
      const asked = callId && [...this.waiting].find(([, { job }]) => isOwn(job));
      if (asked) return this.take(asked[0]);
      return new SuspendableRequest(
        caller,
        subject,
        (work) =>
          answer(this.options, method, params, { ...work, resend: { callId } }).catch(
            (error: unknown) => failure(ErrorCode.InternalError, messageOf(error)),
          ),
        heartbeatMs,
      );
    }
    return isOwn(this.waiting.get(state as string)?.job) ? this.take(state as string) : undefined;
  }

  private keep(job: SuspendableRequest): string {
    if (this.waiting.size >= MAX_WAITING)
      this.take(this.waiting.keys().next().value!)?.abort('disconnected');
    const state = randomUUID();
    const timer = setTimeout(() => this.take(state)?.abort('disconnected'), QUESTION_MS).unref();
    this.waiting.set(state, { job, timer });
    return state;
  }

  private take(state: string): SuspendableRequest | undefined {
    const entry = this.waiting.get(state);
    clearTimeout(entry?.timer);
    this.waiting.delete(state);
    return entry?.job;
  }
}

function areAnswers(given: unknown): given is Round['answers'] {
  return (
    isObject(given) &&
    Object.values(given).every((each) => ElicitResultSchema.safeParse(each).success)
  );
}

/** Adds what every result of this revision has. */
export function stamp(method: string, result: Arguments): Arguments {
  const isFinal = result.inputRequests === undefined || result.resultType !== 'input_required';
  return {
    ...result,
    // What we offer depends on the window, and may change at any moment.
    ...(isFinal && CACHEABLE.test(method) && { ttlMs: 0, cacheScope: 'private' }),
    ...(isFinal && { resultType: 'complete' }),
    _meta: { ...(result._meta as Arguments), [`${META}serverInfo`]: PRODUCT },
  };
}
