import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { STEPS } from '../../../core/src/cli/extensions';
import { version } from '../../../package.json';
import { cliPath, runCli } from '../../rig/cli';
import { linuxOnly } from '../../rig/platform';
import { emptyProfile } from '../../rig/profile';
import { siteForEachTest } from '../../rig/site';
import { slow } from '../../rig/slow';
import { scratch } from '../../rig/support';

/** An editor's command line that keeps a list of extensions for each profile, and takes no relay. */
const EDITOR = `#!/bin/sh
list="$0.default"
for word; do case $word in
  --profile=*) list="$0.\${word#*=}" ;;
  --list-extensions) [ ! -f "$list" ] || while read -r id; do echo "$id"; done < "$list" ;;
  *relay.vsix) exit 1 ;;
  *.vsix) name=\${word##*/vscode-mcp-}; echo "vscode-mcp.\${name%.vsix}@${version}" >> "$list" ;;
esac; done
`;
const userDataProfiles = [
  { name: 'My Go' },
  { name: 'Dark', useDefaultFlags: { extensions: true } },
];

/** Each file under the folder, with the time of its last change. */
const snapshot = (folder) =>
  fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => ({ name, stat: fs.statSync(path.join(folder, name)) }))
    .flatMap(({ name, stat }) => (stat.isFile() ? `${name} ${stat.mtimeMs}` : []));

linuxOnly(() => {
  describe('vscode-mcp setup', () => {
    const site = siteForEachTest();

    /** A home whose last window had a port of its own, so that the doctor looks at no other. */
    async function machine(files = {}) {
      (await site().window()).dispose();
      const home = scratch({
        '.config/Code/User/globalStorage/storage.json': JSON.stringify({ userDataProfiles }),
        '.gemini/other': '',
        'bin/other': '',
        ...files,
      });
      for (const name of ['code', 'codium', 'claude'])
        fs.writeFileSync(`${home}/bin/${name}`, EDITOR, { mode: 0o700 });
      const env = { HOME: home, PATH: `${home}/bin`, VSMCP_HOME: site().home };
      return { home, env, setup: (...args) => runCli(['setup', ...args], { env }) };
    }

    it('shows its plan, carries it out with --yes, and then changes nothing', async () => {
      const { home, setup } = await machine();
      const before = snapshot(home);
      const asked = await setup();
      assert.match(asked.stdout, /^Agents: Claude Code, Gemini CLI$/m);
      assert.match(asked.stdout, /^- Install host, .* into .*code \(profile "My Go"\)\.$/m);
      assert.match(asked.stdout, /^- Connect Claude Code: .*claude.json, and hooks to .*settings/m);
      assert.match(asked.stderr, /Nothing was changed.*--yes/);
      assert.deepEqual([asked.code, snapshot(home)], [2, before]);

      const first = await setup('--yes');
      assert.equal(first.code, 0, first.stdout + first.stderr);
      assert.match(first.stdout, /ok +Claude Code has the hooks[^]*ok +Gemini CLI is set up/);
      assert.deepEqual(
        fs.readdirSync(`${home}/bin`).filter((name) => name.includes('.')),
        ['code.My Go', 'code.default', 'codium.default'],
      );
      const after = [home, site().home].map(snapshot);
      const second = await setup();
      assert.match(second.stdout, /Everything is set up already/);
      assert.deepEqual([second.code, [home, site().home].map(snapshot)], [0, after]);
    });

    slow(() => {
      it('goes on past a broken file, keeps newer extensions, and heeds its flags', async () => {
        const { home, setup } = await machine({
          '.claude.json': '{ oops',
          'bin/code.Rust': 'vscode-mcp.host@99.0.0\n',
        });
        const flags = ['--yes', '--no-hooks', '--editor', 'code', '--', '--profile=Rust'];
        const { code, stdout, stderr } = await setup(...flags);
        assert.match(stderr, /claude.json cannot be used/);
        assert.match(stdout, /^Editors: code\n[^]*^- Install execute, [^]*^Connected Gemini CLI/m);
        assert.doesNotMatch(fs.readFileSync(`${home}/.gemini/settings.json`, 'utf8'), /hooks/);
        assert.equal(code, 1);
      });

      it('asks a person at a terminal', async () => {
        const { home, env } = await machine();
        const line = `'${process.execPath}' '${cliPath}' setup`;
        for (const [input, status] of [
          ['\n', 2],
          ['y\n', 0],
        ] as const) {
          const run = spawnSync('/usr/bin/script', ['-qec', line, '/dev/null'], { env, input });
          assert.match(String(run.stdout), /Go ahead\?/);
          assert.deepEqual([run.status, fs.existsSync(`${home}/.claude.json`)], [status, !status]);
        }
      });

      it("fills the real editor's profile", async () => {
        (await site().window()).dispose();
        const { env, flags, installed } = emptyProfile();
        const setup = () =>
          site().cli(['setup', '--yes', '--editor', 'code', '--', ...flags], { env });
        const { code, stdout, stderr } = await setup();
        assert.equal(code, 0, stdout + stderr);
        assert.deepEqual(installed(), STEPS.flat().sort());
        assert.match((await setup()).stdout, /Everything is set up already/);
      });
    });
  });
});
