import {
  Client,
  UnsupportedProtocolVersionError,
  type ClientOptions,
  type Transport,
} from '@modelcontextprotocol/client';
import manifest from '../../package.json';
import { DISCOVER_MS } from '../delays';
import { NO_TIMEOUT, type Link } from './link';

const REVISIONS = {
  handshake: { mode: 'legacy' },
  stateless: { mode: { pin: '2026-07-28' }, probe: { timeoutMs: DISCOVER_MS } },
} as const satisfies Record<string, ClientOptions['versionNegotiation']>;

/**
 * Finds a revision that the server speaks, over the one link. The SDK would start a second copy of
 * a program to ask it, since some exit at any first request but `initialize`. So they get that first.
 * @param prepare Sets a client's handlers.
 */
export async function negotiate(
  link: Link,
  prepare: (client: Client) => void,
  onClose: () => void,
): Promise<Client> {
  let current: Transport | undefined;
  let isClosed = false;
  link.onmessage = (message) => current?.onmessage?.(message);
  link.onclose = () => {
    isClosed = true;
    onClose();
    current?.onclose?.();
  };
  await link.start();

  const order = link.hasPerRequestStream
    ? (['stateless', 'handshake'] as const)
    : (['handshake', 'stateless'] as const);
  let cause: unknown = new Error('It has ended.');
  for (const revision of order) {
    if (isClosed) break;
    const client = new Client(
      { name: 'vscode-mcp', version: manifest.version },
      {
        capabilities: {
          roots: { listChanged: true },
          elicitation: { form: { applyDefaults: true }, url: {} },
        },
        versionNegotiation: REVISIONS[revision],
        // Results are the agent's to check, and the default would build a schema compiler per server.
        jsonSchemaValidator: {} as never,
      },
    );
    prepare(client);
    // A client closes its transport when it fails.
    current = {
      hasPerRequestStream: link.hasPerRequestStream,
      start: async () => undefined,
      close: async () => undefined,
      send: (message, options) => link.send(message, options),
      setProtocolVersion: (version) => link.setProtocolVersion?.(version),
    };
    try {
      await client.connect(current, NO_TIMEOUT);
      return client;
    } catch (error) {
      if (revision === 'handshake' || error instanceof UnsupportedProtocolVersionError)
        cause = error;
    }
  }
  throw cause;
}
