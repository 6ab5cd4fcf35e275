import type { Elicitation, ElicitationAnswer } from '@vscode-mcp/api';
import { deferred, within, TIMED_OUT } from '@vscode-mcp/base';
import type { Requester } from './upstream/connection';
import type { Window } from './window';

const MAX_OPEN = 20;
const CANCEL = { action: 'cancel' } as const;

export interface OpenQuestion {
  readonly serverName: string;
  readonly message: string;
  /** Shows it to the person, who has asked to see it. */
  attend(): Promise<void>;
}

/** Servers' questions to the user: put to the calling agent's client or, failing that, in the editor. */
export class Questions {
  readonly open = new Set<OpenQuestion>();

  constructor(
    private readonly window: Window,
    private readonly timeoutMs: number,
    private readonly onChange: () => void,
  ) {}

  /** Never rejects. */
  async ask(
    serverName: string,
    question: Elicitation,
    signal: AbortSignal,
    requester?: Requester,
  ): Promise<ElicitationAnswer> {
    const answer = await requester?.elicit?.(question, signal).catch(() => undefined);
    if (answer) return answer;
    if (signal.aborted || this.open.size >= MAX_OPEN) return CANCEL;
    requester?.progress?.({ message: "Waiting for the user's answer in the editor" });
    return this.askInEditor(serverName, question, signal);
  }

  /** A form takes the keys, so it opens only at a click. */
  private async askInEditor(
    serverName: string,
    question: Elicitation,
    signal: AbortSignal,
  ): Promise<ElicitationAnswer> {
    const answered = deferred<ElicitationAnswer>();
    const closed = new AbortController();
    let form: Promise<void> | undefined;
    const attend = (): Promise<void> =>
      (form ??= this.window
        .showForm(serverName, question, closed.signal)
        .then(answered.resolve, answered.reject));
    const entry = { serverName, message: question.message, attend };
    this.open.add(entry);
    this.onChange();
    const message = `The MCP server "${serverName}" asks: ${question.message}`;
    void this.window.offer(message, ['Answer', 'Decline'], closed.signal).then((choice) => {
      if (choice === 'Answer' && closed.signal.aborted)
        this.window.alert(`The MCP server "${serverName}" no longer waits for that answer.`);
      else if (choice === 'Answer') void attend();
      else if (choice === 'Decline') answered.resolve({ action: 'decline' });
    });
    const answer = await within(answered.promise, this.timeoutMs, signal).catch(() => CANCEL);
    closed.abort();
    this.open.delete(entry);
    this.onChange();
    return answer === TIMED_OUT ? CANCEL : answer;
  }
}
