import { Credentials, type CredentialOptions } from '../access/credentials';
import type { Target } from '../config/entry';
import { Connection, type ConnectionOptions } from './connection';
import { HttpLink } from './http-link';
import { Roots } from './roots';
import { SseLink } from './sse-link';
import { StdioLink } from './stdio-link';

/** Makes a connection, which starts nothing until it is opened. */
export function connect(
  target: Target,
  options: ConnectionOptions & CredentialOptions,
): Connection {
  if (target.kind === 'stdio') {
    const roots = new Roots(target, options.folders);
    const link = new StdioLink(target, options.log);
    return new Connection(link, { ...options, folders: () => roots.list() });
  }
  const Link = target.isSse ? SseLink : HttpLink;
  return new Connection(new Link(target.url, new Credentials(target, options)), options);
}
