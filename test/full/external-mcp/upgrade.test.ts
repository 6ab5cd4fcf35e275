import { createVSIX } from '@vscode/vsce';
import { buildSync } from 'esbuild';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { listExtensions } from '../../../scripts/lib/extensions';
import { Desk } from '../../editor/external-mcp/desk';
import { GuardedServer } from '../../fixtures/external-mcp/guarded-server';
import { root, scratch } from '../../rig/support';

/** The last release that stored sign-ins by URL. */
const RELEASED = 'e454991';

describe('upgrading the provider of external servers', () => {
  const [present] = listExtensions(['external-mcp']);
  const desk = new Desk();
  const server = new GuardedServer();
  after(async () => {
    await desk.editor?.stop();
    server.stop();
  });

  async function packageReleased() {
    const [source, staged] = [scratch(), scratch()];
    const input = execFileSync('git', ['archive', RELEASED], { cwd: root, maxBuffer: 1e9 });
    execFileSync('tar', ['x'], { cwd: source, input });
    fs.cpSync(present.staged, staged, { recursive: true });
    const file = path.join(staged, 'package.json');
    const manifest = { ...JSON.parse(fs.readFileSync(file, 'utf8')), version: '0.0.1' };
    fs.writeFileSync(file, JSON.stringify(manifest));
    buildSync({
      absWorkingDir: source,
      entryPoints: ['providers/external-mcp/src/extension.ts'],
      outfile: path.join(staged, manifest.main),
      tsconfig: 'test/tsconfig.json',
      alias: { '@vscode-mcp/base': './core/kit/src/index.ts' },
      external: ['vscode'],
      nodePaths: [path.join(root, 'node_modules')],
      bundle: true,
      platform: 'node',
      mainFields: ['es2015', 'module', 'main'],
    });
    const packagePath = path.join(source, 'released.vsix');
    await createVSIX({
      cwd: staged,
      packagePath,
      dependencies: false,
      allowMissingRepository: true,
    });
    return packagePath;
  }

  before(async () => {
    await server.start();
    await desk.open({ extensions: [await packageReleased()] });
  });

  before('sign in with the released version', async () => {
    await desk.useServers({ tracker: { url: server.url } });
    await desk.agent.toolNames();
    const opened = desk.window.page.context().waitForEvent('page');
    await desk.window.answer('needs you to sign in', 'Sign In');
    await (await opened).getByText('go back to the editor').waitFor();
    await (await opened).close();
    await desk.listed('mcp__tracker__cancels');

    await desk.editor.manage('--install-extension', present.vsix);
  });

  it('keeps its sign-in, and renews it', async () => {
    for (const grants of [2, 3]) {
      await desk.reload();
      await desk.listed('mcp__tracker__cancels');
      server.accessTokens.clear();
      assert.equal(await desk.agent.text('mcp__tracker__cancels'), '0');
      assert.deepEqual([server.caller, server.grants.length, server.reuses], [1, grants, 0]);
    }
    const files = fs.readdirSync(desk.editor.userData, { recursive: true, encoding: 'utf8' });
    assert.equal(files.filter((name) => /sign-ins.\w+\.json$/.test(name)).length, 1);
  });
});
