import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { MAX_NESTING } from '../../../core/src/mcp/nesting';
import { tool } from '../../rig/bare-window';
import { cliPath } from '../../rig/cli';
import { siteForEachTest } from '../../rig/site';
import { scratch } from '../../rig/support';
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

  it("goes by the client's roots, where the bridge was started in none of them", async () => {
    const open = (name) => site().window({ tools: [tool('where', () => name)] });
    const [first, second] = [await open('first'), await open('second')];
    async function connect(cwd, folders) {
      const client = new Client(
        { name: 'desktop', version: '1' },
        { capabilities: { roots: { listChanged: true } } },
      );
      client.setRequestHandler(ListRootsRequestSchema, () => ({
        roots: folders.map((folder) => ({ uri: pathToFileURL(folder).href })),
      }));
      const env = { VSMCP_HOME: site().home };
      await client.connect(
        new StdioClientTransport({
          command: process.execPath,
          args: [cliPath, 'bridge'],
          cwd,
          env,
        }),
      );
      site().defer(() => client.close());
      return client;
    }
    const where = async (client) => (await client.callTool({ name: 'where' })).content[0].text;

    const roots = [scratch(), second.folder];
    const desktop = await connect('/', roots);
    assert.equal(await where(desktop), 'second');
    roots.push(first.folder);
    await desktop.sendRootsListChanged();
    assert.match(await where(desktop), /ambiguous/);
    assert.equal(await where(await connect(first.folder, roots)), 'first');
  });
});
