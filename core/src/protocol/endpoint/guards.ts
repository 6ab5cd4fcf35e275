// Loopback is shared by every user of the machine, and any web page can send to it.
import type { IncomingHttpHeaders } from 'node:http';
import { sameSecret } from '../../state/secrets';
import { HttpError } from './http-error';

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(hostname);
}

/** @throws {HttpError} For a request that a browser sent, or one made under another name. */
export function assertNotFromBrowser({ origin, host = '' }: IncomingHttpHeaders): void {
  if (origin !== undefined) throw new HttpError(403, 'Requests with an Origin header are refused.');
  if (!isLoopback(host.replace(/:\d+$/, ''))) {
    throw new HttpError(403, 'The Host header must name loopback. Use http://127.0.0.1.');
  }
}

/** @throws {HttpError} Unless the request carries the token. */
export function assertToken({ authorization = '' }: IncomingHttpHeaders, token: string): void {
  const given = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
  if (given === undefined || !sameSecret(given, token)) {
    throw new HttpError(
      401,
      'Send "Authorization: Bearer <token>". The token is in the state folder (~/.vscode-mcp): in hub-token for the hub, in windows/<port>.json for a window.',
      { headers: { 'WWW-Authenticate': 'Bearer' } },
    );
  }
}
