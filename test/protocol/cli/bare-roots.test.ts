import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import assert from 'node:assert/strict';
import { tool } from '../../rig/bare-window';
import { cliPath } from '../../rig/cli';
import { homeAt } from '../../rig/platform';
import { siteForEachTest } from '../../rig/site';
import { scratch } from '../../rig/support';

describe('a bridge that starts in the home folder', () => {
  const site = siteForEachTest();

  it('goes by a root that is a bare path, and passes over those that are no folder', async () => {
    const home = scratch({ 'shop/a': '', '100% #1/a': '' });
    for (const name of ['shop', '100% #1'])
      await site().window({ folders: [`${home}/${name}`], tools: [tool('where', () => name)] });
    const client = new Client({ name: 'cursor', version: '1' }, { capabilities: { roots: {} } });
    client.setRequestHandler(ListRootsRequestSchema, () => ({
      roots: ['vscode-vfs://github/a/b', 'shop', `${home}/100% #1`].map((uri) => ({ uri })),
    }));
    const env = { ...homeAt(home), VSMCP_HOME: site().home };
    const bridge = { command: process.execPath, args: [cliPath, 'bridge'], cwd: home, env };
    await client.connect(new StdioClientTransport(bridge));
    site().defer(() => client.close());
    assert.equal((await client.callTool({ name: 'where' })).content[0].text, '100% #1');
  });
});
