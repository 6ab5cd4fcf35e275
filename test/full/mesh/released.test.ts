import { buildSync } from 'esbuild';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { tool } from '../../rig/bare-window';
import { siteForEachTest } from '../../rig/site';
import { root, scratch } from '../../rig/support';

const RELEASED = 'e67e5c8';

describe('beside the released version', () => {
  const site = siteForEachTest();
  const folder = scratch();
  const built = (name) => path.join(folder, 'built', `${name}.js`);

  before(() => {
    const input = execFileSync('git', ['archive', RELEASED], { cwd: root, maxBuffer: 1e9 });
    execFileSync('tar', ['x'], { cwd: folder, input });
    buildSync({
      absWorkingDir: folder,
      entryPoints: { cli: 'core/src/cli/main.ts', window: 'test/fixtures/window-process.ts' },
      outdir: 'built',
      tsconfig: 'test/tsconfig.json',
      alias: {
        '@vscode-mcp/core': './core/src/index.ts',
        '@vscode-mcp/kit': './core/kit/src/index.ts',
      },
      nodePaths: [path.join(root, 'node_modules')],
      bundle: true,
      platform: 'node',
      mainFields: ['es2015', 'module', 'main'],
    });
  });

  it('its bridge works with a new window, which sends it nothing new', async () => {
    const question = { message: '?', requestedSchema: { type: 'object' } };
    const window = await site().window({
      tools: [tool('ask', async (_input, call) => String(await call.elicit(question)))],
    });
    const agent = await site().bridge({ script: built('cli'), answer: assert.fail });
    assert.equal(agent.client.getServerCapabilities().resources, undefined);
    window.provide([], { resources: { list: () => [], read: () => undefined } });
    assert.ok((await agent.toolNames()).includes('ask'));
    assert.equal(await agent.text('ask'), 'undefined');
  });

  it('its window works with a new hub and a new bridge, in both revisions', async () => {
    await site().window();
    const { id } = await site()
      .spawn({ script: built('window') })
      .joined();
    for (const isStateless of [false, true]) {
      const options = { isStateless, answer: assert.fail };
      for (const agent of [
        await site().hubAgent({ query: `?session_id=${id}`, ...options }),
        await site().bridge({ args: ['--session', id], ...options }),
      ]) {
        assert.equal(await agent.text('where'), id);
        await agent.listen(['note://a']);
        assert.deepEqual((await agent.client.listResources()).resources, []);
        await assert.rejects(agent.client.readResource({ uri: 'note://a' }), /earlier VS Code MCP/);
        assert.equal(await agent.text('where'), id);
      }
    }
  });

  it('its hub works with a new window', async () => {
    await site()
      .spawn({ script: built('window') })
      .joined();
    const { id } = await site().spawn().joined();
    const agent = await site().hubAgent({ query: `?session_id=${id}` });
    assert.equal(await agent.text('where'), id);
  });
});
