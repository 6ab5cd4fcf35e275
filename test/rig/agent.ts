import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

/** The SDK's client, as an agent would use it. */
export class Agent {
  /** Every notification that the SDK does not consume itself, oldest first. */
  readonly notifications = [];
  readonly client: Client;

  private constructor(
    readonly transport,
    name,
  ) {
    this.client = new Client({ name, version: '1.0.0' });
    this.client.fallbackNotificationHandler = async (message) => {
      this.notifications.push(message);
    };
  }

  static async over(transport, name = 'test-agent') {
    const agent = new Agent(transport, name);
    await agent.client.connect(transport);
    return agent;
  }

  /** `directory` is the agent's working directory, as the bridge would report it. */
  static connect({ port, token = undefined, name = undefined, query = '', directory = undefined }) {
    const url = new URL(`http://127.0.0.1:${port}/mcp${query}`);
    if (directory) url.searchParams.set('cwd', directory);
    const headers = token ? { Authorization: `Bearer ${token}` } : {};
    return Agent.over(new StreamableHTTPClientTransport(url, { requestInit: { headers } }), name);
  }

  /** The result, with its text blocks joined as `text`. Options: `signal`, `onprogress`, `timeout`. */
  async call(name, args = {}, options = {}) {
    const result = await this.client.callTool({ name, arguments: args }, undefined, options);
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

  received(method) {
    return this.notifications.filter((message) => message.method === method);
  }

  close() {
    return this.client.close();
  }
}
