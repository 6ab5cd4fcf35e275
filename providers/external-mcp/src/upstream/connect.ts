import { Credentials, type CredentialOptions } from '../access/credentials';
import type { Target } from '../config/entry';
import { Connection, type ConnectionOptions } from './connection';
import { HttpLink } from './http-link';
import { SseLink } from './sse-link';
import { StdioLink } from './stdio-link';

/** Makes a connection, which starts nothing until it is opened. */
export function connect(
  target: Target,
  options: ConnectionOptions & CredentialOptions,
): Connection {
  if (target.kind === 'stdio') return new Connection(new StdioLink(target, options.log), options);
  const Link = target.isSse ? SseLink : HttpLink;
  return new Connection(new Link(target.url, new Credentials(target, options)), options);
}
