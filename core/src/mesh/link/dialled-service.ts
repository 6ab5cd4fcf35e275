import { DEFAULT_SILENCE_MS } from '../../state/product';
import { CallError } from '../../protocol/service';
import type { Channel } from './channel';
import { dial, type DialError } from './dial';
import { RemoteService } from './remote-service';

const REDIAL_MS = 1000;

/** A window or a hub on this machine, dialled at first use and again after its link drops. */
export class DialledService extends RemoteService {
  private connecting?: Promise<Channel>;
  private isDisposed = false;

  /** @param onLost `isGone` where nothing listens on the port any more. */
  constructor(
    private readonly address: { readonly port: number; readonly token: string },
    private readonly onLost: (isGone: boolean) => void,
  ) {
    super(() => DEFAULT_SILENCE_MS);
  }

  dispose(): void {
    this.isDisposed = true;
    this.channel?.close('the client has ended');
  }

  protected override connect(): Promise<Channel> {
    const { port, token } = this.address;
    return (this.connecting ??= dial({ port, token, role: 'client' }, (channel) =>
      this.adopt(channel),
    ).catch(({ failure, message, remedy }: DialError) => {
      this.connecting = undefined;
      if (failure === 'absent') this.onLost(true);
      if (failure === 'silent') this.redialForListeners();
      const window = `The window on port ${port}`;
      throw failure === 'version'
        ? new CallError(
            'other-version',
            `${window} ${message}. Nothing ran. Tell the user: ${remedy}`,
          )
        : new CallError(
            'not-sent',
            `${window} cannot be reached (${message}). Nothing ran. Call again, or run "vscode-mcp doctor".`,
          );
    }));
  }

  /** A client that only listens makes no call that would dial again. */
  private redialForListeners(): void {
    setTimeout(() => {
      if (!this.isDisposed && this.subscriptions.size > 0) this.connect().catch(() => undefined);
    }, REDIAL_MS).unref();
  }

  private adopt(channel: Channel): Channel {
    this.attach(channel);
    channel.onDidClose(() => {
      this.connecting = undefined;
      if (!this.isDisposed) this.onLost(false);
      this.redialForListeners();
    });
    if (this.isDisposed) this.dispose();
    return channel;
  }
}
