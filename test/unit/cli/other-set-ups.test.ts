import assert from 'node:assert/strict';
import { execFileSync, execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { CLIENTS, Connection } from '../../../core/src/cli/connect';
import {
  installLauncher,
  isLauncherCurrent,
  launcherPath,
  launcherScript,
} from '../../../core/src/cli/connect/launcher';
import { checkLauncher } from '../../../core/src/cli/doctor/files';
import { ownToolIn } from '../../../core/src/cli/hook/tool-names';
import { StateFolder } from '../../../core/src/state/state-folder';
import { posixOnly } from '../../rig/platform';
import { scratch, writeFiles } from '../../rig/support';

const stateIn = (home) => new StateFolder(path.join(home, '.vscode-mcp'));
const connectionIn = (home, name) =>
  new Connection(name, stateIn(home), { home, env: {}, platform: 'linux' });
const read = (file) => fs.readFileSync(file, 'utf8');
const readJson = (file) => JSON.parse(read(file));

/** Whether anything changed. */
async function connect(home, name) {
  const connection = connectionIn(home, name);
  const { entry, hooks } = connection;
  return [await connection.add(entry), hooks && (await connection.add(hooks))].includes(true);
}

describe("another product's entry named vscode-mcp", () => {
  for (const theirs of [
    { command: 'npx', args: ['-y', '@vscode-mcp/vscode-mcp-server@latest'] },
    { command: 'node', args: ['/opt/vscode-mcp/bridge', 'vscode-mcp-bridge'] },
    { url: 'http://localhost:3000/mcp' },
  ]) {
    it(`stays, and ours takes a name that hooks know: ${JSON.stringify(theirs)}`, async () => {
      const before = JSON.stringify({ mcpServers: { 'vscode-mcp': theirs } });
      const home = scratch({ '.claude.json': before });
      const connection = connectionIn(home, 'claude');
      assert.deepEqual(await connection.remove(), []);
      assert.deepEqual(
        [await connect(home, 'claude'), await connect(home, 'claude')],
        [true, false],
      );
      const { 'vscode-mcp': kept, ...ours } = readJson(connection.entry.file).mcpServers;
      assert.deepEqual([kept, Object.keys(ours)], [theirs, ['vscode-mcp2']]);
      assert.equal(ownToolIn('mcp__vscode-mcp2__execute'), 'execute');
      await connection.remove();
      assert.deepEqual(readJson(connection.entry.file), JSON.parse(before));
    });
  }

  it('leaves ours under its second name once the other has gone', async () => {
    const ours = { command: 'vscode-mcp', args: ['bridge'] };
    const home = scratch({
      '.claude.json': JSON.stringify({ mcpServers: { 'vscode-mcp2': ours } }),
    });
    await connect(home, 'claude');
    assert.deepEqual(Object.keys(readJson(`${home}/.claude.json`).mcpServers), ['vscode-mcp2']);
  });

  it("is told from the hub's URL on another port by our token", async () => {
    const token = 'a-token-of-some-length';
    const hub = { url: 'http://127.0.0.1:4000/mcp', headers: { Authorization: `Bearer ${token}` } };
    const home = scratch({
      '.vscode-mcp/hub-token': token,
      '.claude.json': JSON.stringify({ mcpServers: { 'vscode-mcp': hub } }),
    });
    await assert.rejects(connect(home, 'claude'), /is a URL/);
  });
});

describe("opencode's two files", () => {
  const [json, jsonc] = ['json', 'jsonc'].map((type) => `.config/opencode/opencode.${type}`);

  it('are both cleaned, when the second was made after connect', async () => {
    for (const connectsAgain of [false, true]) {
      const home = scratch();
      await connect(home, 'opencode');
      writeFiles(home, { [jsonc]: '{}\n' });
      if (connectsAgain) await connect(home, 'opencode');
      await connectionIn(home, 'opencode').remove();
      assert.deepEqual(
        [fs.existsSync(`${home}/${json}`), read(`${home}/${jsonc}`)],
        [false, '{}\n'],
      );
    }
  });

  it("do not hide another product's entry behind ours", async () => {
    const home = scratch({ [json]: '{"mcp":{"vscode-mcp":{"command":["x"]}}}', [jsonc]: '{}' });
    await connect(home, 'opencode');
    assert.deepEqual(Object.keys(readJson(`${home}/${jsonc}`).mcp), ['vscode-mcp2']);
  });
});

posixOnly(() => {
  describe('a configuration that is linked into two homes', () => {
    /** The second home has links to the files of the first. */
    async function twoHomes(name) {
      const homes = [scratch({}, 'Ann'), scratch({}, 'Ann at "work"')];
      await connect(homes[0], name);
      for (const item of fs.readdirSync(homes[0]).filter((each) => each !== '.vscode-mcp'))
        fs.symlinkSync(path.join(homes[0], item), path.join(homes[1], item));
      await connect(homes[1], name);
      return homes;
    }

    for (const name of Object.keys(CLIENTS)) {
      it(`serves both for ${name}`, async () => {
        for (const home of await twoHomes(name)) {
          assert.equal(await connect(home, name), false);
          const { entry, hooks } = connectionIn(home, name);
          for (const { file } of [entry, hooks ?? entry]) assert.doesNotMatch(read(file), /Ann/);
        }
      });
    }

    it("runs each home's own launcher", async () => {
      for (const home of await twoHomes('gemini')) {
        const launcher = 'bin/vscode-mcp';
        await stateIn(home).write(launcher, '#!/bin/sh\necho "$0" "$@"\n', 0o700);
        const { mcpServers, hooks } = readJson(`${home}/.gemini/settings.json`);
        const { command, args } = mcpServers['vscode-mcp'];
        const options = { env: { HOME: home }, encoding: 'utf8' } as const;
        assert.deepEqual(
          [
            execFileSync(command, args, options),
            execSync(hooks.AfterTool[0].hooks[0].command, options),
          ],
          ['bridge', 'hook gemini'].map((words) => `${stateIn(home).pathOf(launcher)} ${words}\n`),
        );
      }
    });

    it('may name the home by hand, in any way that expands', async () => {
      for (const [command, status] of [
        ['"$HOME/.vscode-mcp/bin/vscode-mcp" hook claude 2>/dev/null || true', 'current'],
        ['"${HOME}"/.vscode-mcp/bin/vscode-mcp-hook claude', 'current'],
        ['~/.vscode-mcp/bin/vscode-mcp hook claude', 'current'],
        ['"~/.vscode-mcp/bin/vscode-mcp" hook claude', 'outdated'],
        ['$HOME/elsewhere/bin/vscode-mcp hook claude', 'outdated'],
      ]) {
        const home = scratch();
        await connect(home, 'claude');
        const { entry, hooks } = connectionIn(home, 'claude');
        const settings = readJson(hooks.file);
        for (const [group] of Object.values<{ hooks }[]>(settings.hooks))
          group.hooks = [{ type: 'command', command }];
        fs.writeFileSync(hooks.file, JSON.stringify(settings));
        fs.writeFileSync(entry.file, read(entry.file).replace(home, '${HOME}'));
        assert.equal(await hooks.status(), status, command);
        assert.equal(await connect(home, 'claude'), status !== 'current');
      }
    });
  });
});

describe('a launcher whose Node is gone', () => {
  it('is named by the doctor, and mended', async () => {
    const state = stateIn(scratch());
    await installLauncher(state, __filename);
    assert.deepEqual([isLauncherCurrent(state), checkLauncher(state)], [true, []]);
    const gone = path.join(scratch(), "it's gone", 'node.exe');
    fs.writeFileSync(launcherPath(state, process.platform), launcherScript([gone], state.root));
    for (const [onPath, expected] of [
      ['', 'fault'],
      [process.execPath, 'note'],
    ]) {
      const [{ level, text }] = checkLauncher(state, onPath);
      assert.deepEqual([level, text.includes(gone)], [expected, true]);
    }
    assert.equal(isLauncherCurrent(state), false);
    await installLauncher(state, __filename);
    assert.deepEqual(checkLauncher(state), []);
  });
});
