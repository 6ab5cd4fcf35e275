import { errorCode, messageOf } from '@vscode-mcp/base';
import { WebSocket } from 'ws';
import { newSecret, sameSecret } from '../../state/secrets';
import { Channel, MAX_FRAME_BYTES } from './channel';
import {
  describeMismatch,
  HANDSHAKE_MS,
  OUR_VERSION,
  proofOf,
  remedyFor,
  type Role,
} from './handshake';

export interface DialOptions {
  readonly host?: string;
  readonly port: number;
  readonly role: Role;
  readonly token: string;
  readonly localToken?: string;
  /** Through a tunnel, the listener's port may differ from the one dialled. */
  readonly isForwarded?: boolean;
  /** False where another process is to answer pings. */
  readonly autoPong?: boolean;
}

/** `absent`: nothing listens. `silent`: it hung up or said nothing. The rest are definite. */
export type DialFailure = 'absent' | 'silent' | 'foreign' | 'token' | 'version';

export class DialError extends Error {
  constructor(
    readonly failure: DialFailure,
    message: string,
    /** For `version`: what to restart. The message then goes on from the listener's name. */
    readonly remedy?: string,
  ) {
    super(message);
  }
}

/**
 * Opens a link to a listener that has proved that it holds the token.
 * @param onOpen Sets the link's handlers, before any further message is read.
 * @throws {DialError}
 */
export function dial<T>(
  options: DialOptions,
  onOpen: (channel: Channel, listener: { identity: string; product: string }) => T,
): Promise<T> {
  const { host = '127.0.0.1', port, role, token, localToken } = options;
  const socket = new WebSocket(`ws://${host.includes(':') ? `[${host}]` : host}:${port}/link`, {
    // Whatever forwards another host to the hub, the hub accepts a loopback name only.
    headers: { Host: `127.0.0.1:${port}` },
    maxPayload: MAX_FRAME_BYTES,
    perMessageDeflate: false,
    autoPong: options.autoPong ?? true,
  });

  return new Promise((resolve, reject) => {
    const fail = (failure: DialFailure, why: string, remedy?: string): void => {
      clearTimeout(timer);
      reject(new DialError(failure, why, remedy));
      socket.terminate();
    };
    const timer = setTimeout(fail, HANDSHAKE_MS, 'silent', 'it does not answer');
    const onError = (error: Error): void => fail(failureOf(error), messageOf(error));
    socket.on('error', onError);

    socket.once('open', () => {
      const channel = new Channel(socket);
      const closing = channel.onDidClose((why) => fail('silent', why));
      const dialerNonce = newSecret();
      channel.expect({
        mismatch: (theirs) => fail('version', describeMismatch(theirs), remedyFor(theirs, role)),
        challenge: ({ nonce: listenerNonce, identity, port: boundPort, proof, product }) => {
          const transcript = { role, dialerNonce, listenerNonce, identity, port: boundPort };
          if (!sameSecret(proof, proofOf(token, 'listener', transcript))) {
            return fail('token', 'it does not hold our token');
          }
          // A squatter could otherwise relay the handshake to a real listener, and sit between.
          if (boundPort !== port && !options.isForwarded) {
            return fail(
              'foreign',
              `it relays to port ${boundPort}, which needs the mode client-only`,
            );
          }
          clearTimeout(timer);
          closing.dispose();
          socket.off('error', onError);
          channel.endHandshake();
          channel.sendStep({
            type: 'proof',
            proof: proofOf(token, 'dialer', transcript),
            localProof: localToken && proofOf(localToken, 'local', transcript),
          });
          resolve(onOpen(channel, { identity, product }));
        },
      });
      channel.sendStep({ type: 'hello', ...OUR_VERSION, role, nonce: dialerNonce });
    });
  });
}

function failureOf(error: Error): DialFailure {
  const code = errorCode(error);
  if (code === 'ECONNREFUSED') return 'absent';
  // It answered, with another status or with no HTTP at all.
  return code === undefined || code.startsWith('HPE_') ? 'foreign' : 'silent';
}
