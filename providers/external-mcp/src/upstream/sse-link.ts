import { SSEClientTransport, SseError, type JSONRPCMessage } from '@modelcontextprotocol/client';
import { deferred, messageOf } from '@vscode-mcp/base';
import type { Credentials } from '../access/credentials';
import { ServerFailure } from '../server-failure';
import { connectionFault, failedResponse, MAX_MESSAGE_BYTES, TOO_LARGE, Link } from './link';

/** The transport of revision 2024-11-05. Its session is its one stream, so it ends with that. */
export class SseLink extends Link {
  private readonly inner: SSEClientTransport;
  private readonly closed = deferred();
  private isOpen = false;

  constructor(
    url: string,
    override readonly credentials: Credentials,
  ) {
    super();
    this.inner = new SSEClientTransport(new URL(url), {
      fetch: (address, init = {}) => this.fetch(address, init),
    });
    this.inner.onmessage = (message) => this.onmessage?.(message);
    this.inner.onerror = (error) => {
      // Left alone, it would dial again, and get a session that nobody has initialised.
      if (error instanceof SseError) this.fail(this.failureOf(error));
    };
  }

  async start(): Promise<void> {
    await Promise.race([this.inner.start(), this.closed.promise]);
    this.isOpen = true;
  }

  override setProtocolVersion(version: string): void {
    this.inner.setProtocolVersion(version);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    try {
      await this.inner.send(message);
    } catch (error) {
      if (!('method' in message && 'id' in message)) throw error;
      const reason =
        error instanceof ServerFailure ? error : `The request failed: "${messageOf(error)}"`;
      this.onmessage?.(failedResponse(message.id, reason));
    }
  }

  protected async end(): Promise<void> {
    this.closed.resolve();
    // Its stream sets a timer to dial again after it has told us, and only this clears that.
    await Promise.resolve().then(() => this.inner.close());
  }

  private async fetch(address: string | URL, init: RequestInit): Promise<Response> {
    const response = await this.credentials.fetch(address, init).catch((error: Error) => {
      if (!(error instanceof ServerFailure))
        this.fail(new ServerFailure(connectionFault(error).reason));
      else if (!this.isOpen || !error.isLocal) this.fail(error);
      throw error;
    });
    let size = 0;
    const bound = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, controller) => {
        size = (chunk.includes(0x0a) ? 0 : size) + chunk.length;
        if (size <= MAX_MESSAGE_BYTES) controller.enqueue(chunk);
        else this.fail(new ServerFailure(TOO_LARGE));
      },
    });
    return response.body ? new Response(response.body.pipeThrough(bound), response) : response;
  }

  private failureOf({ code }: SseError): ServerFailure {
    if (this.isOpen || code === undefined) return new ServerFailure('Its event stream has ended.');
    return new ServerFailure(
      `Its URL serves no MCP (HTTP ${code}). Check the path, and its "type".`,
      code >= 500 ? 'retry' : 'final',
    );
  }
}
