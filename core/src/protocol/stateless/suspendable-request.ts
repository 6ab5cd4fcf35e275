import type { Arguments, Elicitation, ElicitationAnswer, Progress } from '@vscode-mcp/api';
import { deferred, type Deferred } from '@vscode-mcp/base';
import { LOG_LEVELS } from '../mcp/methods';
import { progressSender } from '../mcp/progress';
import type { AbortReason, Caller, Notification, Reply, Work } from '../service';
import type { Envelope } from './envelope';

/** One request of the client's, for as long as it is open. */
export interface Round {
  readonly envelope: Envelope;
  readonly signal: AbortSignal;
  readonly answers: Readonly<Record<string, ElicitationAnswer>>;
  notify(notification: Notification): void;
}

interface OpenQuestion {
  readonly params: object;
  readonly answer: Deferred<ElicitationAnswer>;
}

/**
 * A call that may outlast its request. A question ends the request, and the client brings the answer
 * in another. The call waits in between, so that nothing in it runs twice.
 */
export class SuspendableRequest {
  private readonly controller = new AbortController();
  private readonly questions = new Map<string, OpenQuestion>();
  private answers = new Map<string, ElicitationAnswer>();
  private current?: Round & { progress(progress: Progress): void; wake(): void };
  private started?: Promise<void>;
  private reply?: Reply;
  private asked = 0;

  constructor(
    readonly caller: Caller,
    /** The method, what it names, and the client's id for the call. */
    readonly subject: string,
    private readonly run: (work: Work) => Promise<Reply>,
    private readonly heartbeatMs?: number,
  ) {}

  /** Resolves with the reply, or with the questions that stand before it. */
  async advance(round: Round): Promise<Reply | { inputRequests: Arguments }> {
    const woken = deferred();
    const progress = progressSender(round.envelope.progressToken, round.notify, this.heartbeatMs);
    const abort = (): void => this.abort(round.signal.reason as AbortReason);
    round.signal.addEventListener('abort', abort);
    this.current = { ...round, progress: progress.send, wake: woken.resolve };
    this.answers = new Map(Object.entries(round.answers));
    for (const key of this.questions.keys()) this.takeAnswer(key);
    this.started ??= this.run(this.workFor(round.envelope)).then((reply) => {
      this.reply = reply;
      this.current?.wake();
    });
    if (!this.reply && this.questions.size === 0) await woken.promise;

    this.current = undefined;
    progress.dispose();
    round.signal.removeEventListener('abort', abort);
    if (this.reply) return this.reply;
    const requests = [...this.questions].map(([key, { params }]) => [
      key,
      { method: 'elicitation/create', params },
    ]);
    return { inputRequests: Object.fromEntries(requests) };
  }

  abort(reason: AbortReason): void {
    this.controller.abort(reason);
    for (const { answer } of this.questions.values()) answer.resolve({ action: 'cancel' });
    this.questions.clear();
  }

  private workFor({ modes }: Envelope): Work {
    return {
      caller: this.caller,
      signal: this.controller.signal,
      progress: (progress) => this.current?.progress(progress),
      log: (data, level) => {
        if (this.current && LOG_LEVELS.indexOf(level) >= this.current.envelope.logFrom)
          this.current.notify({ method: 'notifications/message', params: { level, data } });
      },
      asker: modes.length > 0 ? { modes, ask: this.ask.bind(this) } : undefined,
    };
  }

  private ask(
    { key: wanted, ...params }: Elicitation,
    signal: AbortSignal,
  ): Promise<ElicitationAnswer> {
    let key = wanted;
    while (key === undefined || this.questions.has(key)) key = `question-${++this.asked}`;
    const question = { params, answer: deferred<ElicitationAnswer>() };
    this.questions.set(key, question);
    signal.addEventListener('abort', () => {
      if (this.questions.get(key) === question) this.questions.delete(key);
      question.answer.resolve({ action: 'cancel' });
    });
    // Questions that are asked together leave together.
    if (!this.takeAnswer(key)) setImmediate(() => this.questions.size > 0 && this.current?.wake());
    return question.answer.promise;
  }

  private takeAnswer(key: string): boolean {
    const answer = this.answers.get(key);
    if (!answer) return false;
    this.questions.get(key)?.answer.resolve(answer);
    this.questions.delete(key);
    return this.answers.delete(key);
  }
}
