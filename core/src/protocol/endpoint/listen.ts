import { errorCode } from '@vscode-mcp/base';
import { once } from 'node:events';
import type { Server } from 'node:net';

/** To a client, and to whoever else wants the port, this is 127.0.0.1. */
const MAPPED_LOOPBACK = '::ffff:127.0.0.1';

/**
 * Listens where a remote window's editor will not forward the port to the person's own machine,
 * whose other users would then arrive as ours. The editor looks for ports on Linux only, and takes
 * those whose address it knows for loopback. It does not know the IPv6 spelling of 127.0.0.1.
 */
export async function listenUnforwarded(server: Server, port: number, host: string): Promise<void> {
  const listen = (address: string): Promise<unknown> =>
    once(server.listen(port, address), 'listening');
  if (process.platform !== 'linux' || host !== '127.0.0.1') return void (await listen(host));
  await listen(MAPPED_LOOPBACK).catch((error: unknown) => {
    if (errorCode(error) === 'EADDRINUSE') throw error;
    // A kernel can be started without IPv6.
    return listen(host);
  });
}
