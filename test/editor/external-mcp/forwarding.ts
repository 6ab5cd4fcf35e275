import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import assert from 'node:assert/strict';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { fixture, reference, serveEverything } from '../../fixtures/external-mcp/servers';
import { until, writeFiles } from '../../rig/support';

const EVERYTHING_CALLS = [
  ['echo', { message: 'héllo 🌍' }],
  ['echo', { message: 7 }],
  ['get-sum', { a: 2, b: 0.5 }],
  ['get-tiny-image', {}],
  ['get-resource-links', { count: 3 }],
  ['get-structured-content', { location: 'Chicago' }],
  ['get-annotated-message', { messageType: 'error', includeImage: true }],
  ['get-roots-list', {}],
];

export function forwardingTests(desk) {
  describe('forwarding', () => {
    const direct = [];
    let http;
    const limit = (count) => desk.window.configure({ 'vscode-mcp.maxListedExternalTools': count });
    before(async () => {
      http = await serveEverything();
      writeFiles(desk.folder, {
        'docs/a.txt': 'one\ntwo\n',
        'docs/dot.png': Buffer.from([137, 80]),
      });
      const odd = [
        {
          name: 'later_draft',
          inputSchema: {
            $schema: 'https://json-schema.org/draft/2020-12/schema',
            type: 'object',
            properties: { any: true },
          },
        },
        {
          name: 'dangling',
          inputSchema: { type: 'object', properties: { a: { $ref: '#/no' } } },
          outputSchema: { type: 'object', properties: { a: { $ref: '#/no' } } },
        },
      ];
      await limit(100);
      await desk.useServers({
        e: reference('everything', 'stdio'),
        h: { url: http.url },
        f: reference('filesystem', '${workspaceFolder}'),
        x: fixture(),
        odd: fixture(`list=${JSON.stringify(odd)}`),
      });
      for (const name of ['e__echo', 'h__echo', 'f__read_file', 'x__echo'])
        await desk.listed(`mcp__${name}`);
    });
    after(async () => {
      await Promise.all(direct.map((client) => client.close()));
      await desk.useServers(null);
      await http?.stop();
    });

    /** Compares a server's tools and results with those of a client that has the same roots. */
    async function assertSame(server, transport, calls) {
      const capabilities = { roots: {}, elicitation: { form: {}, url: {} } };
      const client = new Client({ name: 'direct', version: '1' }, { capabilities });
      const roots = [{ name: 'project', uri: pathToFileURL(desk.folder).href }];
      client.setRequestHandler(ListRootsRequestSchema, () => ({ roots }));
      direct.push(client);
      await client.connect(transport);

      const prefix = `mcp__${server}__`;
      const theirs = (await client.listTools()).tools;
      const ours = (await desk.agent.client.listTools()).tools.filter(({ name }) =>
        name.startsWith(prefix),
      );
      for (const { inputSchema } of ours) delete inputSchema.properties.session_id;
      assert.deepEqual(
        ours,
        theirs.map(({ execution, name, ...tool }) => ({ ...tool, name: prefix + name })),
      );
      for (const [name, input] of calls) {
        const direct = JSON.stringify(await client.callTool({ name, arguments: input }));
        // The second copy of a server has the same URIs as the first, so its links get a prefix.
        const expected =
          server === 'h' ? direct.replaceAll('"uri":"demo:', '"uri":"mcp-h+demo:') : direct;
        assert.deepEqual(
          await desk.agent.client.callTool({ name: prefix + name, arguments: input }),
          JSON.parse(expected),
        );
      }
    }
    const overStdio = (entry) => new StdioClientTransport({ ...entry, stderr: 'ignore' });

    it('equals a direct connection to server-everything over stdio', () =>
      assertSame('e', overStdio(reference('everything', 'stdio')), EVERYTHING_CALLS));

    it('equals a direct connection to server-everything over HTTP', () =>
      assertSame('h', new StreamableHTTPClientTransport(new URL(http.url)), EVERYTHING_CALLS));

    it('equals a direct connection to server-filesystem', () => {
      const at = (name) => ({ path: path.join(desk.folder, 'docs', name) });
      return assertSame('f', overStdio(reference('filesystem', desk.folder)), [
        ['write_file', { ...at('b.txt'), content: 'new' }],
        ['read_text_file', at('a.txt')],
        ['read_media_file', at('dot.png')],
        ['read_text_file', at('missing.txt')],
        ['directory_tree', at('')],
        ['list_allowed_directories', {}],
      ]);
    });

    it('offers tools whose schemas are of a later draft, or do not compile', async () => {
      await desk.listed('mcp__odd__dangling');
      assert.equal(await desk.agent.text('mcp__odd__dangling', { a: 1 }), 'dangling');
      assert.equal(await desk.agent.text('mcp__odd__later_draft'), 'later_draft');
    });

    it('carries progress, cancellation and list changes', async () => {
      for (const server of ['e', 'h']) {
        const steps = [];
        const onprogress = ({ progress, total }) => steps.push(`${progress}/${total}`);
        const input = { duration: 0.3, steps: 3 };
        await desk.agent.text(`mcp__${server}__trigger-long-running-operation`, input, {
          onprogress,
        });
        assert.deepEqual(steps, ['1/3', '2/3', '3/3']);
      }
      const cancel = new AbortController();
      const options = { signal: cancel.signal, onprogress: () => cancel.abort() };
      await assert.rejects(desk.agent.call('mcp__x__hang', {}, options));
      await until('the cancel', async () =>
        /"cancels":1/.test(await desk.agent.text('mcp__x__counts')),
      );

      const changes = () => desk.agent.received('notifications/tools/list_changed').length;
      const before = changes();
      await desk.agent.text('mcp__x__add', { name: 'late' });
      await until('list_changed', () => changes() > before);
      assert.equal(await desk.agent.text('mcp__x__late'), 'late');
    });

    it('reaches tools past the limit through find_tools and call_tool', async () => {
      await limit(null);
      await desk.listed('mcp__e__echo', false);
      assert.ok(!(await desk.agent.toolNames()).some((name) => name.startsWith('mcp__')));
      const found = await desk.agent.text('find_tools', { query: 'moving files' });
      assert.match(found, /^mcp__f__move_file: Move or rename.*\n\{.*"destination"/);
      const input = { name: 'mcp__e__get-structured-content', arguments: { location: 'Chicago' } };
      assert.deepEqual(
        await desk.agent.call('call_tool', input),
        await desk.agent.call(input.name, input.arguments),
      );
    });

    it("asks for approval under the real tool's name, despite readOnlyHint", async () => {
      const input = { name: 'mcp__x__echo', arguments: { a: 1 } };
      await desk.window.configure({ 'vscode-mcp.approvalMode': 'ask' });
      const denied = desk.agent.error(input.name, input.arguments);
      await desk.window.answer('wants to use mcp__x__echo', 'Deny');
      assert.match(await denied, /denied/);
      const allowed = desk.agent.text('call_tool', input);
      await desk.window.answer('wants to use mcp__x__echo', 'Allow');
      assert.equal(await allowed, '{"a":1}');

      await desk.window.configure({ 'vscode-mcp.approvalMode': 'read-only' });
      assert.match(await desk.agent.error('call_tool', input), /mcp__x__echo was refused/);
      await desk.window.configure({
        'vscode-mcp.approvalMode': 'auto',
        'vscode-mcp.disabledTools': ['mcp__x__*'],
      });
      assert.match(await desk.agent.error('call_tool', input), /disabled/);
      assert.doesNotMatch(await desk.agent.text('find_tools', { query: 'echo' }), /mcp__x__/);
      await desk.window.configure({ 'vscode-mcp.disabledTools': null });
    });
  });
}
