import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const secondSdk = () => require('@modelcontextprotocol/client');

/**
 * The SDK's client, as an agent would use it. With `isStateless`, it is the SDK's second version, in
 * revision 2026-07-28. `answer(params, signal)` takes its questions.
 */
export class Agent {
  /** Every notification that the SDK does not consume itself, oldest first. */
  readonly notifications = [];
  readonly client;

  private constructor(
    readonly transport,
    name,
    readonly options,
  ) {
    const { isStateless, answer } = options;
    const info = { name, version: '1.0.0' };
    const capabilities = answer ? { elicitation: { form: {}, url: {} } } : {};
    const versionNegotiation = { mode: { pin: '2026-07-28' } };
    this.client = isStateless
      ? new (secondSdk().Client)(info, { capabilities, versionNegotiation })
      : new Client(info, { capabilities });
    if (answer) {
      this.client.setRequestHandler(
        isStateless ? 'elicitation/create' : ElicitRequestSchema,
        ({ params }, extra) => answer(params, (extra.mcpReq ?? extra).signal),
      );
    }
    this.client.fallbackNotificationHandler = async (message) => {
      this.notifications.push(message);
    };
  }

  static async over(transport, name = 'test-agent', options = {}) {
    const agent = new Agent(transport, name, options);
    await agent.client.connect(transport);
    return agent;
  }

  /** `directory` is the agent's working directory, as the bridge would report it. */
  static connect({
    port,
    token = undefined,
    name = undefined,
    query = '',
    directory = undefined,
    ...options
  }) {
    const url = new URL(`http://127.0.0.1:${port}/mcp${query}`);
    if (directory) url.searchParams.set('cwd', directory);
    const headers = token ? { Authorization: `Bearer ${token}` } : {};
    const Transport = options.isStateless
      ? secondSdk().StreamableHTTPClientTransport
      : StreamableHTTPClientTransport;
    return Agent.over(new Transport(url, { requestInit: { headers } }), name, options);
  }

  /** The result, with its text blocks joined as `text`. Options: `signal`, `onprogress`, `timeout`, `_meta`. */
  async call(name, args = {}, options = {}) {
    const { _meta, ...rest } = options;
    const more = this.options.isStateless ? [rest] : [undefined, rest];
    const result = await this.client.callTool({ name, arguments: args, _meta }, ...more);
    const blocks = result.content as { type; text }[];
    const text = blocks.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n');
    return { ...result, text, isError: result.isError === true };
  }

  /** The text of a call that must succeed. */
  async text(name, args = {}, options = {}) {
    const { text, isError } = await this.call(name, args, options);
    if (isError) throw new Error(`${name} failed: ${text}`);
    return text;
  }

  /** The text of a call that must fail. */
  async error(name, args = {}, options = {}) {
    const { text, isError } = await this.call(name, args, options);
    if (!isError) throw new Error(`${name} should have failed, but gave: ${text}`);
    return text;
  }

  async toolNames() {
    return (await this.client.listTools()).tools.map((tool) => tool.name);
  }

  /** Asks for every change of a list, and of these resources. Gives a function that stops the latter. */
  async listen(uris = []) {
    if (this.options.isStateless) {
      const lists = {
        toolsListChanged: true,
        resourcesListChanged: true,
        promptsListChanged: true,
      };
      return (await this.client.listen({ ...lists, resourceSubscriptions: uris })).close;
    }
    await this.client.listResources();
    for (const uri of uris) await this.client.subscribeResource({ uri });
    return () => Promise.all(uris.map((uri) => this.client.unsubscribeResource({ uri })));
  }

  received(method) {
    return this.notifications.filter((message) => message.method === method);
  }

  close() {
    return this.client.close();
  }
}
