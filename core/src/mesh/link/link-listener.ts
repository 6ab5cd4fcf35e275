import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import { HttpError } from '../../protocol/endpoint/http-error';
import { newSecret, sameSecret } from '../../state/secrets';
import { Channel, MAX_FRAME_BYTES } from './channel';
import {
  describeMismatch,
  HANDSHAKE_MS,
  LINK_VERSION,
  OUR_VERSION,
  proofOf,
  type Role,
  type Step,
} from './handshake';

export const MAX_LINKS = 1000;
/** A stranger must not make us buffer a whole frame. */
const MAX_HANDSHAKE_BYTES = 4096;

const OLDER_CLIENT =
  'An agent runs an older VS Code MCP, and cannot reach this window. Restart that agent. If that does not help, update the npm package vscode-mcp and the extensions in your other editors, and reload this window.';

export interface LinkListenerOptions {
  readonly identity: string;
  /** Nothing, for a role that is not served here. */
  tokenFor(role: Role): string | undefined;
  /** `isLocal`: the dialer holds the clients' token too, so it runs as this user on this machine. */
  onLink(channel: Channel, peer: { role: Role; isLocal: boolean }): void;
  /** Tells the person, and says each thing only once. */
  warnOnce(message: string): void;
}

/** Accepts links at `/link`, from dialers that prove that they hold their role's token. */
export class LinkListener {
  private readonly channels = new Set<Channel>();
  private readonly server = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: MAX_FRAME_BYTES,
  });

  constructor(private readonly options: LinkListenerOptions) {}

  readonly upgrade = (request: IncomingMessage, socket: Duplex, head: Buffer): void => {
    if (request.url !== '/link') throw new HttpError(404, 'Links are served at /link.');
    if (this.channels.size >= MAX_LINKS) throw new HttpError(503, 'Too many links.');
    this.server.handleUpgrade(request, socket, head, (webSocket) => {
      const channel = new Channel(webSocket);
      this.channels.add(channel);
      channel.onDidClose(() => this.channels.delete(channel));
      this.greet(channel, socket, request.socket.localPort!);
    });
  };

  dispose(): void {
    this.server.close();
    for (const channel of this.channels) channel.close('the window has closed');
  }

  private greet(channel: Channel, socket: Duplex, port: number): void {
    const timer = setTimeout(() => channel.close('the handshake took too long'), HANDSHAKE_MS);
    channel.onDidClose(() => clearTimeout(timer));
    let isProven = false;
    let bytes = 0;
    // This runs after ws has read the chunk, so one that ends the handshake is not counted.
    socket.on('data', function count(chunk: Buffer): void {
      if (isProven) socket.off('data', count);
      else if ((bytes += chunk.length) > MAX_HANDSHAKE_BYTES) socket.destroy();
    });

    channel.expect({
      mismatch: (theirs) => {
        channel.sendStep({ type: 'mismatch', ...OUR_VERSION });
        channel.close(`the dialer ${describeMismatch(theirs)}`);
        // A client has only the model to tell, and an older one may not know what to restart.
        if ('role' in theirs && theirs.role === 'client' && theirs.version < LINK_VERSION)
          this.options.warnOnce(OLDER_CLIENT);
      },
      hello: (hello) =>
        this.challenge(channel, hello, port, () => {
          isProven = true;
          clearTimeout(timer);
        }),
    });
  }

  private challenge(
    channel: Channel,
    { role, nonce }: Step<'hello'>,
    port: number,
    onProven: () => void,
  ): void {
    const { identity, tokenFor, onLink } = this.options;
    const token = tokenFor(role);
    if (token === undefined) return channel.close(`no ${role} may link here`);

    const transcript = { role, dialerNonce: nonce, listenerNonce: newSecret(), identity, port };
    channel.expect({
      proof: ({ proof, localProof }) => {
        if (!sameSecret(proof, proofOf(token, 'dialer', transcript)))
          return channel.close('wrong token');
        onProven();
        channel.endHandshake();
        const isLocal = sameSecret(
          localProof ?? '',
          proofOf(tokenFor('client')!, 'local', transcript),
        );
        onLink(channel, { role, isLocal });
      },
    });
    const proof = proofOf(token, 'listener', transcript);
    channel.sendStep({
      type: 'challenge',
      ...OUR_VERSION,
      nonce: transcript.listenerNonce,
      identity,
      port,
      proof,
    });
  }
}
