// Stands where a model's API would be: it makes the calls of a script, and keeps what it was sent.
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';

const USAGE = { input_tokens: 1, output_tokens: 1 };

/** By route, the events of a reply that makes this call, or with none that ends the turn. */
const REPLIES = {
  '/v1/messages': (call, id) => [
    {
      type: 'message_start',
      message: { id, type: 'message', role: 'assistant', model: 'test', content: [], usage: USAGE },
    },
    {
      type: 'content_block_start',
      index: 0,
      content_block: call
        ? { type: 'tool_use', id, name: call.name, input: {} }
        : { type: 'text', text: '' },
    },
    {
      type: 'content_block_delta',
      index: 0,
      delta: call
        ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
        : { type: 'text_delta', text: 'Done.' },
    },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage: USAGE },
    { type: 'message_stop' },
  ],
  ':streamGenerateContent': (call) => {
    const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: 'Done.' };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
  '/v1/responses': (call, id) => {
    const done = {
      type: 'message',
      role: 'assistant',
      content: [{ type: 'output_text', text: 'Done.' }],
    };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: call ? { call_id: id, ...call } : done },
      { type: 'response.completed', response: { id } },
    ];
  },
};

export class ScriptedModel {
  url;
  /** The requests of the main conversation, parsed. */
  requests = [];
  private script = [];
  private replies = 0;
  private readonly server = http.createServer((...exchange) => void this.answer(...exchange));

  async listen(socket) {
    this.url = `http://127.0.0.1:${socket.address().port}`;
    await once(this.server.listen(socket), 'listening');
  }

  /** One call for each request. A gap in the script, like its end, ends the turn. */
  play(script) {
    this.script = script;
    this.requests = [];
  }

  close() {
    this.server.close();
    this.server.closeAllConnections();
  }

  /** A call that `needs` some text waits for a request that has it. Those before it are not kept. */
  private nextCall(sent, body) {
    const call = this.script[this.requests.length];
    if (call?.needs && !body.includes(call.needs)) return call.meanwhile(this.replies);
    this.requests.push(sent);
    return call;
  }

  private async answer(request, response) {
    const body = await text(request);
    const route = Object.keys(REPLIES).find((end) => request.url.split('?')[0].endsWith(end));
    if (!route) return response.writeHead(404).end();
    const sent = JSON.parse(body);
    // Clients also ask for titles and the like, with no tools.
    const isMain = sent.tools?.length > 0;
    const call = isMain ? this.nextCall(sent, body) : undefined;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of REPLIES[route](call, `call_${++this.replies}`))
      response.write(
        `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
      );
    response.end();
  }
}
