import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { MAX_NESTING } from '../../../core/src/protocol/mcp/nesting';
import { tool } from '../../rig/bare-window';
import { cliPath } from '../../rig/cli';
import { siteForEachTest } from '../../rig/site';
import { scratch, until } from '../../rig/support';
import { WAYS } from './doors';

describe('a request', () => {
  const site = siteForEachTest();

  for (const { title, open } of WAYS.filter(({ isStateless }) => !isStateless)) {
    it(`is refused past the limit of nesting ${title}`, async () => {
      const inputSchema = { type: 'object', additionalProperties: true };
      const agent = await (
        await open(site(), [tool('take', () => 'taken', { inputSchema })])
      ).connect();
      // The message, its params and the arguments are three levels.
      const nested = (levels) => JSON.parse('['.repeat(levels - 3) + ']'.repeat(levels - 3));
      const text = `\\"${'['.repeat(1000)}\\`;
      await assert.rejects(
        agent.call('take', { text, deep: nested(MAX_NESTING + 1) }),
        /more than 200 levels/,
      );
      assert.equal(await agent.text('take', { text, deep: nested(MAX_NESTING) }), 'taken');
    });
  }

  describe('of a client that has roots', () => {
    const open = (name) => site().window({ tools: [tool('where', () => name)] });
    const where = async (client) => (await client.callTool({ name: 'where' })).content[0].text;
    const bridgeIn = (cwd) =>
      new StdioClientTransport({
        command: process.execPath,
        args: [cliPath, 'bridge'],
        cwd,
        env: { VSMCP_HOME: site().home },
      });
    const hubAt = (query = '') =>
      new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${site().port}/mcp${query}`), {
        requestInit: { headers: { Authorization: `Bearer ${site().token('hub-token')}` } },
      });
    async function connect(transport, folders) {
      const capabilities = { roots: { listChanged: true } };
      const client = new Client({ name: 'desktop', version: '1' }, { capabilities });
      client.setRequestHandler(ListRootsRequestSchema, () => ({
        roots: folders.map((folder) => ({ uri: pathToFileURL(folder).href })),
      }));
      await client.connect(transport);
      site().defer(() => client.close());
      return client;
    }

    for (const [door, unplaced, placedIn] of [
      ['the bridge', () => bridgeIn('/'), bridgeIn],
      ['the hub', hubAt, (folder) => hubAt(`?cwd=${encodeURIComponent(folder)}`)],
    ] as const) {
      it(`goes by them at ${door}, unless its directory is in a window`, async () => {
        const [first, second] = [await open('first'), await open('second')];
        const roots = [scratch(), second.folder];
        const desktop = await connect(unplaced(), roots);
        assert.equal(await where(desktop), 'second');
        roots.push(first.folder);
        await desktop.sendRootsListChanged();
        assert.match(await where(desktop), /ambiguous/);
        assert.equal(await where(await connect(placedIn(first.folder), roots)), 'first');
      });
    }

    it('goes by them at the next hub too', async () => {
      const [hub, next] = [await open('hub'), await open('next')];
      const [stays, goes] = [
        await connect(hubAt(), [next.folder]),
        await connect(hubAt(), [hub.folder]),
      ];
      assert.deepEqual([await where(stays), await where(goes)], ['next', 'hub']);
      hub.workspace.set({ folders: [] });
      hub.settings.set({ mode: 'client-only' });
      const { mesh } = next.runtime;
      await until('the next hub', () => mesh.status.role === 'hub' && mesh.windows().length === 2);
      assert.equal(await where(stays), 'next');
      assert.match(await where(goes), /is in no open window/);
    });

    it('reaches the only window, if they are on another machine', async () => {
      await open('only');
      assert.equal(await where(await connect(hubAt(), [`${scratch()}-absent`])), 'only');
    });
  });
});
