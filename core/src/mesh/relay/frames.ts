// A link between a remote window and the relay, over editor commands: only they cross extension hosts.
import { messageOf } from '@vscode-mcp/base';

export const COMMANDS = {
  /** The relay's: takes a `Greeting`, and gives an `Opened`. */
  open: 'vscode-mcp.relay.open',
  /** The relay's: takes a link's id and frames. */
  toHub: 'vscode-mcp.relay.toHub',
  /** The host's: takes a link's id and frames. */
  toWindow: 'vscode-mcp.relay.toWindow',
  /** The host's: the relay has started. */
  ready: 'vscode-mcp.relay.ready',
} as const;

/** Runs an editor command. It rejects if nobody has registered it. */
export type Execute = (command: string, ...args: unknown[]) => PromiseLike<unknown>;

export interface Greeting {
  readonly linkId: string;
  readonly windowId: string;
  readonly version: number;
}

/** Any other failure is thrown. Every version keeps `Greeting.version` and `refusal`. */
export type Opened =
  | { readonly hubId: string }
  /** The window is on the relay's own machine. */
  | { readonly isNeedless: true }
  /** The hub is of another version, until its window reloads. */
  | { readonly hubProblem: string }
  /** The relay is of another version. */
  | { readonly refusal: string };

export const OTHER_VERSION =
  'The relay is of another version. Update the extensions on both machines, and reload this window.';

/** What a WebSocket carries, so that each end can tell a frozen peer as it would without the relay. */
export type Frame = readonly [kind: 'message' | 'ping' | 'pong' | 'close', text?: string];

/** Sends frames in order. Those that come while a command is under way go in the next. */
export class Outbox {
  private waiting: Frame[] = [];
  private isSending = false;

  /** The characters that have not yet arrived. */
  size = 0;

  constructor(
    private readonly deliver: (frames: readonly Frame[]) => PromiseLike<unknown>,
    private readonly onFailure: (why: string) => void,
  ) {}

  send(frame: Frame): void {
    this.waiting.push(frame);
    this.size += frame[1]?.length ?? 0;
    if (!this.isSending) void this.drain();
  }

  private async drain(): Promise<void> {
    this.isSending = true;
    try {
      while (this.waiting.length > 0) {
        const frames = this.waiting;
        this.waiting = [];
        if ((await this.deliver(frames)) !== true) throw new Error('the other end has restarted');
        for (const [, text] of frames) this.size -= text?.length ?? 0;
      }
      this.isSending = false;
    } catch (error) {
      this.onFailure(messageOf(error));
    }
  }
}
