// For `vscode-mcp doctor --try`: a server of our own stands in for the person's, which are not started.
import type { Call, ToolResult } from '@vscode-mcp/api';
import { withPatches } from '@vscode-mcp/base';
import { reachesChatTools } from './internals/chat-tools';
import { Connection } from './upstream/connection';
import { StdioLink } from './upstream/stdio-link';

const LIMIT_MS = 20_000;
const SERVER = `
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'trial', version: '1' },
    },
    'tools/list': { tools: [{ name: 'echo', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: params?.arguments?.text }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: result ?? {} }));
});`;

export async function tryServer({ folders, signal }: Call): Promise<ToolResult> {
  const ignore = (): void => undefined;
  // The editor's own program is the one Node that is sure to be there.
  const program = { command: process.execPath, env: { ELECTRON_RUN_AS_NODE: '1' } };
  const link = new StdioLink(
    { kind: 'stdio', ...program, args: ['-e', SERVER], cwd: folders[0]! },
    ignore,
  );
  const connection = new Connection(link, {
    startTimeoutMs: LIMIT_MS,
    silenceTimeoutMs: LIMIT_MS,
    folders: () => [],
    log: ignore,
    onOffers: ignore,
    onUpdate: ignore,
    ask: async () => ({ action: 'cancel' }),
  });
  try {
    const failure = await connection.open();
    if (failure) throw failure;
    const request = { name: 'echo', arguments: { text: 'there and back' } };
    const answer = JSON.stringify(await connection.request('tools/call', request, { signal }));
    if (!answer.includes(request.arguments.text)) throw new Error(`It answered: ${answer}`);
    const text = 'A small server of ours started and answered a call. Yours were not tried.';
    return withPatches(text, { 'chat-tools': reachesChatTools() });
  } finally {
    await link.close();
  }
}
