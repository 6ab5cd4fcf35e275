// Both sides prove that they hold the token, and neither sends it. So a program that squats on
// a port learns nothing and commands nothing, and a recorded handshake opens nothing.
import { createHmac } from 'node:crypto';
import { PRODUCT } from '../product';
import { LINK_VERSION, type Role } from './messages';

export const HANDSHAKE_MS = 5000;
export const OUR_VERSION = { version: LINK_VERSION, product: PRODUCT.version };

export interface Transcript {
  readonly role: Role;
  readonly dialerNonce: string;
  readonly listenerNonce: string;
  /** The listener's window id, and the port that it has bound. */
  readonly identity: string;
  readonly port: number;
}

/** `local` is a window's further proof, with the hub's token, that it shares the hub's home. */
export function proofOf(
  token: string,
  prover: 'dialer' | 'listener' | 'local',
  transcript: Transcript,
): string {
  const { role, dialerNonce, listenerNonce, identity, port } = transcript;
  const signed = [
    'vscode-mcp link',
    LINK_VERSION,
    prover,
    role,
    dialerNonce,
    listenerNonce,
    identity,
    port,
  ];
  return createHmac('sha256', token).update(JSON.stringify(signed)).digest('hex');
}

export function describeMismatch(theirs: typeof OUR_VERSION): string {
  const name = ({ version, product }: typeof OUR_VERSION): string =>
    `link version ${version} (vscode-mcp ${product})`;
  return `it speaks ${name(theirs)}, and this side ${name(OUR_VERSION)}`;
}
