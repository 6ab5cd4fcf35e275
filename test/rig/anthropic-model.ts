import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';

/** A scripted model on loopback, for Claude Code. */
export class AnthropicModel {
  /** The conversation as the model was last sent it, as JSON. */
  heard = '';
  private readonly script = [];
  private callCount = 0;
  private readonly server = http.createServer(async (request, response) => {
    if (!/^\/v1\/messages(\?|$)/.test(request.url)) return void response.writeHead(404).end();
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    for (const event of this.answer(await json(request))) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });

  /** Gives the variables that point the client at it. */
  async listen() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    const { port } = this.server.address() as { port };
    return { ANTHROPIC_BASE_URL: `http://127.0.0.1:${port}`, ANTHROPIC_AUTH_TOKEN: 'scripted' };
  }

  /** Its next turns: each is a text, or a tool's `[name, input]`. */
  will(...turns) {
    this.script.push(...turns);
  }

  close() {
    this.server.close().closeAllConnections();
  }

  private answer({ model, messages, tools = [] }: Record<string, never[]>) {
    // A request with no tools is a side job, such as naming the conversation.
    const isMain = tools.length > 0;
    if (isMain) this.heard = JSON.stringify(messages);
    const turn = (isMain && this.script.shift()) || 'Nothing more.';
    const isText = typeof turn === 'string';
    const block = isText
      ? { type: 'text', text: '' }
      : { type: 'tool_use', id: `toolu_${++this.callCount}`, name: turn[0], input: {} };
    const delta = isText
      ? { type: 'text_delta', text: turn }
      : { type: 'input_json_delta', partial_json: JSON.stringify(turn[1]) };
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: `msg_${Date.now()}`, type: 'message', role: 'assistant', model, usage };
    return [
      { type: 'message_start', message: { ...message, content: [] } },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: isText ? 'end_turn' : 'tool_use' }, usage },
      { type: 'message_stop' },
    ];
  }
}
