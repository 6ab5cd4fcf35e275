import { shellQuote } from '@vscode-mcp/base';
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { version } from '../../../package.json';
import { emptyProfile } from '../../rig/profile';
import { shell } from '../../rig/shell';
import { siteForEachTest } from '../../rig/site';
import { root, scratch, writeFiles } from '../../rig/support';

const ALL = [
  'changes',
  'debug',
  'execute',
  'external-mcp',
  'host',
  'ide',
  'notebook',
  'pack',
  'relay',
  'selection-diff',
  'terminal',
];

/** What is tested is the last commit, as a stranger would get it. */
describe('the npm package, outside the checkout', function () {
  this.timeout(1_200_000);
  const url = `git+${pathToFileURL(root)}`;
  const site = siteForEachTest();
  let tarball;

  async function assertInstalls(command, profile = emptyProfile()) {
    const run = (...args) => promisify(execFile)(command, args, { cwd: '/', env: profile.env });
    await run('install', '--editor', profile.command, '--', ...profile.flags);
    assert.deepEqual(profile.installed(), ALL);
    return run;
  }

  async function npmInstall(flags, source) {
    const cwd = scratch({ 'package.json': '{}' }, 'my project');
    await shell(`npm install ${flags} "$SOURCE"`, { cwd, env: { SOURCE: source } });
    return cwd;
  }

  /** Gives the entry that Claude Code got. */
  async function assertSetsUp(source, cache, more = {}) {
    // The doctor then looks at this window's port, and at no other.
    (await site().window()).dispose();
    const profile = emptyProfile();
    const home = profile.env.HOME;
    writeFiles(home, { '.claude.json': '{}' });
    const env = {
      ...profile.env,
      SOURCE: source,
      VSMCP_HOME: site().home,
      npm_config_userconfig: path.join(os.homedir(), '.npmrc'),
      npm_config_cache: cache,
      ...more,
    };
    const flags = profile.flags.map(shellQuote).join(' ');
    const line = `npx --yes --package "$SOURCE" vscode-mcp setup --yes --editor code -- ${flags}`;
    const output = await shell(line, { cwd: scratch(), env });
    assert.match(output, /Connected Claude Code[^]*Checking the set-up:\n[^]*Claude Code/);
    assert.deepEqual(profile.installed(), ALL);
    assert.match(await shell(line, { cwd: scratch(), env }), /Everything is set up already/);
    const written = 'cat .claude.json .claude/settings.json "$VSMCP_HOME"/bin/* extensions/*.json';
    await shell(`${written} > all; ! grep -q _npx/ all`, { cwd: home, env });
    return JSON.parse(fs.readFileSync(`${home}/.claude.json`, 'utf8')).mcpServers['vscode-mcp'];
  }

  describe('from npm pack', () => {
    before(async () => {
      const cwd = scratch();
      await shell(
        'git clone -q "$ROOT" clone; cd clone; npm pack --pack-destination ..; cd ..; rm -rf clone',
        { cwd, env: { ROOT: root } },
      );
      tarball = path.join(cwd, fs.readdirSync(cwd)[0]);
    });

    it('installs everything, again over itself, and removes everything', async () => {
      const command = path.join(await npmInstall('', tarball), 'node_modules/.bin/vscode-mcp');
      const profile = emptyProfile();
      await assertInstalls(command, profile);
      const run = await assertInstalls(command, profile);
      await run('uninstall', '--', ...profile.flags);
      assert.deepEqual(profile.installed(), []);
      assert.match((await run('uninstall', '--', ...profile.flags)).stdout, /has none/);
    });

    it('sets up through npx, and what it wrote outlives the cache', async () => {
      const cache = scratch();
      const { command } = await assertSetsUp(tarball, cache);
      fs.rmSync(cache, { recursive: true });
      assert.equal((await promisify(execFile)(command, ['--version'])).stdout, `${version}\n`);
    });

    it('works installed globally, and what connect wrote outlives the package', async () => {
      const prefix = await npmInstall('--global --prefix .', tarball);
      const run = await assertInstalls(path.join(prefix, 'bin/vscode-mcp'));
      const { command } = JSON.parse((await run('connect', 'cursor')).stdout).mcpServers[
        'vscode-mcp'
      ];
      const { stdout } = await run('--version');
      fs.rmSync(prefix, { recursive: true });
      assert.equal((await promisify(execFile)(command, ['--version'])).stdout, stdout);
    });
  });

  describe('from a git URL', () => {
    it('sets up through npx, offline, and what it wrote outlives the cache', async () => {
      const cwd = scratch();
      await shell('git clone -q --bare "$ROOT" clean.git', { cwd, env: { ROOT: root } });
      // It has the packages that the checkout's own install fetched, and nothing that npx built.
      const cache = scratch();
      const filled = (await shell('npm config get cache', { cwd })).trim();
      fs.symlinkSync(path.join(filled, '_cacache'), path.join(cache, '_cacache'));
      const clean = `git+${pathToFileURL(path.join(cwd, 'clean.git'))}`;
      const { command } = await assertSetsUp(clean, cache, { npm_config_offline: 'true' });
      fs.rmSync(cache, { recursive: true });
      assert.equal((await promisify(execFile)(command, ['--version'])).stdout, `${version}\n`);
    });

    it('works installed in a project', async () => {
      await assertInstalls(path.join(await npmInstall('', url), 'node_modules/.bin/vscode-mcp'));
    });

    it('works installed globally', async () => {
      await assertInstalls(
        path.join(await npmInstall('--global --prefix .', url), 'bin/vscode-mcp'),
      );
    });
  });
});
