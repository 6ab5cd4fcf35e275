import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { hookCommand } from '../../../core/src/cli/connect/hook-entries';
import { launcherPath } from '../../../core/src/cli/connect/launcher';
import { StateFolder } from '../../../core/src/state/state-folder';
import { version } from '../../../package.json';
import { homeAt, isWindows, programThatPrints } from '../../rig/platform';
import { siteForEachTest } from '../../rig/site';
import { slow } from '../../rig/slow';
import { scratch } from '../../rig/support';

describe('vscode-mcp doctor', () => {
  const site = siteForEachTest();
  async function faults({ home = scratch(), args = [] } = {}) {
    const { code, stdout } = await site().cli(['doctor', '--json', ...args], {
      env: { ...homeAt(home), PATH: '/nowhere' },
    });
    const found = JSON.parse(stdout).filter(({ level }) => level === 'fault');
    assert.equal(code, found.length > 0 ? 1 : 0);
    return found.map(({ text, remedy }) => `${text} ${remedy}`).join('\n');
  }

  it('finds no fault in a working window whose clients are not set up', async () => {
    await site().window();
    assert.equal(await faults(), '');
  });

  it('says how to get the extension that hears hooks, and the hooks of this version', async () => {
    await site().window();
    const command = hookCommand(
      launcherPath(new StateFolder(site().home), process.platform),
      'codex',
      'sh',
    );
    const earlier = [{ matcher: 'apply_patch', hooks: [{ type: 'command', command }] }];
    const hooks = { PreToolUse: earlier, PostToolUse: earlier };
    const home = scratch({ '.codex/hooks.json': JSON.stringify({ hooks }) });
    const env = { ...homeAt(home), PATH: '/nowhere' };
    await site().cli(['connect', 'codex'], { env });
    const { code, stdout } = await site().cli(['doctor'], { env });
    assert.equal(code, 0);
    assert.match(stdout, /lacks the extension "changes".*vscode-mcp install/);
    assert.match(stdout, /Codex has the hooks of an earlier version.*connect codex --write/);
  });

  it('names open permissions, a stale record and broken client files, each with its remedy', async () => {
    await site().window();
    fs.chmodSync(path.join(site().home, 'hub-token'), 0o644);
    fs.writeFileSync(path.join(site().home, 'windows/1.json'), '{', { mode: 0o600 });
    const home = scratch({
      '.claude.json': '{ oops',
      '.cursor/mcp.json':
        '{"mcpServers":{"vscode-mcp":{"command":"/gone/vscode-mcp","args":["bridge"]}}}',
    });
    const text = await faults({ home });
    const expected = [
      ...(isWindows ? [] : [/hub-token has permissions.*chmod 600/]),
      /1.json is a stale.*Remove it/,
      /Claude Code.*line 1/,
      /Cursor runs \/gone.*connect cursor --write/,
    ];
    assert.equal(text.split('\n').length, expected.length, text);
    for (const words of expected) assert.match(text, words);
  });

  slow(() => {
    it('names hooks that have lost a part, and no fault once they are written again', async () => {
      await site().window();
      const home = scratch();
      const connect = (...flags) =>
        site().cli(['connect', 'claude', '--write', ...flags], { env: homeAt(home) });
      await connect('--no-hooks');
      assert.deepEqual(fs.readdirSync(home), ['.claude.json']);
      await connect();
      const file = path.join(home, '.claude/settings.json');
      fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('PreToolUse', 'Stop'));
      assert.match(await faults({ home }), /^Claude Code's hooks.*connect claude --write$/);
      await connect();
      assert.equal(await faults({ home }), '');
    });
  });

  slow(() => {
    it('names a foreign program on the port, and a hub that is missing', async () => {
      const squatter = http.createServer((_request, response) => response.end());
      await once(squatter.listen(site().port, '127.0.0.1'), 'listening');
      await site().window({ settings: { mode: 'client-only' } });
      assert.match(
        await faults(),
        new RegExp(`^Port ${site().port} is held by another program.*vscode-mcp.port`),
      );
      await once(squatter.close(), 'close');
      assert.match(await faults(), /^No hub listens.*tunnel/);
    });
  });

  slow(() => {
    it('names a missing editor, missing extensions and old ones', async () => {
      (await site().window()).dispose();
      const withEditor = (listing) => faults({ args: ['--editor', programThatPrints(listing)] });
      assert.match(await faults(), /^No editor was found/);
      assert.match(await withEditor(''), /does not have the host extension.*vscode-mcp install/);
      assert.match(
        await withEditor('vscode-mcp.host@0.0.1'),
        /has host 0\.0\.1.*vscode-mcp install/,
      );
      assert.equal(await withEditor(`vscode-mcp.host@${version}`), '');
    });
  });
});
