import type { Disposable } from '@vscode-mcp/api';
import { deferred } from '@vscode-mcp/base';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

/**
 * Waits on loopback for the browser to come back from a sign-in.
 * @param state Tells that sign-in from whatever else can reach the port.
 * @param port For a client that was registered by hand, as `http://localhost:<port>/callback`.
 */
export async function listenForRedirect(
  state: string,
  port?: number,
): Promise<{ url: string; query: Promise<URLSearchParams> } & Disposable> {
  const query = deferred<URLSearchParams>();
  const server = createServer((request, response) => {
    const given = new URLSearchParams(/\?(.*)/.exec(request.url!)?.[1]);
    const isOurs = given.get('state') === state;
    response.writeHead(isOurs ? 200 : 400, { 'Content-Type': 'text/plain', Connection: 'close' });
    response.end(
      isOurs
        ? 'You can close this page, and go back to the editor.'
        : 'This is not the sign-in that the editor began.',
    );
    if (isOurs) query.resolve(given);
  });
  await once(server.listen(port ?? 0, '127.0.0.1'), 'listening');
  const host = port ? `localhost:${port}` : `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url: `http://${host}/callback`,
    query: query.promise,
    dispose: () => void server.close(),
  };
}
