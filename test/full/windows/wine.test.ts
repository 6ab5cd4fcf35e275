import { buildSync } from 'esbuild';
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { windowsNode } from '../../../scripts/lib/programs';
import { cliPath } from '../../rig/cli';
import { root, scratch } from '../../rig/support';

const OUTPUTS = {
  'echo héllo 日本': 'héllo 日本\n[exit code: 0]',
  'echo "a & b"&& echo c': '"a & b"\nc\n[exit code: 0]',
  'echo %OS% !OS! a^&b': 'Windows_NT !OS! a&b\n[exit code: 0]',
  'echo %OS:_=-%| find "-"': 'Windows-NT\n[exit code: 0]',
  'exit 3': '[exit code: 3]',
};

/** The last line ends Wine's own processes, which are those of this prefix alone. */
const SCRIPT = `ip link set lo up
wine winecfg -v win10
timeout 150 wine "$@"
wineserver -k; wineserver -w`;

describe('on Node for Windows, under Wine', function () {
  this.timeout(400_000);
  let seen;

  before(() => {
    assert.equal(process.getuid(), 0, 'This test makes a network namespace, so it needs root.');
    const folder = scratch({ 'commands.json': JSON.stringify(Object.keys(OUTPUTS)) });
    const [script, report, commands] = ['inside.js', 'report.json', 'commands.json'].map((name) =>
      path.join(folder, name),
    );
    buildSync({
      entryPoints: [path.join(__dirname, 'inside.ts')],
      outfile: script,
      tsconfig: path.join(root, 'test/tsconfig.json'),
      bundle: true,
      platform: 'node',
      mainFields: ['es2015', 'module', 'main'],
    });
    const files = [script, cliPath, report, commands].map((file) => `Z:${file}`);
    const env = {
      PATH: process.env.PATH,
      LANG: 'C.UTF-8',
      HOME: folder,
      WINEDEBUG: '-all',
      // Else it offers to download .NET and a browser.
      WINEDLLOVERRIDES: 'mscoree,mshtml=',
    };
    const args = ['--net', 'sh', '-c', SCRIPT, 'sh', windowsNode(), ...files];
    spawnSync('unshare', args, { env, cwd: folder, stdio: 'ignore' });
    seen = JSON.parse(fs.readFileSync(report, 'utf8'));
    assert.deepEqual([seen.platform, seen.error], ['win32', undefined], JSON.stringify(seen));
  });

  it('connects, starts the bridge by the launcher, and disconnects', () => {
    assert.deepEqual([seen.connect, seen.left], [0, []]);
  });

  it('runs commands in cmd.exe, says so, and reads what they print', () => {
    assert.match(seen.description, /in cmd\.exe/);
    assert.deepEqual(seen.outputs, OUTPUTS);
  });

  it("keeps the window's id, the bridge and the record through a reload", () => {
    assert.deepEqual([seen.keepsId, seen.afterReload], [true, '[exit code: 0]']);
    assert.match(seen.log, /exit 3.*failed, exit 3[^]*exit 0/);
  });

  it('starts no program of the working directory', () => assert.deepEqual(seen.planted, []));
});
