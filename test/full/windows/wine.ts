// Node for Windows under Wine, in a network namespace and a prefix of its own.
import { build } from 'esbuild';
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { windowsNode } from '../../../scripts/lib/programs';
import { root, scratch } from '../../rig/support';

/** The last line ends Wine's own processes, which are those of this prefix alone. */
const SCRIPT = `ip link set lo up
wine winecfg -v win10
timeout 900 wine "$@"
wineserver -k; wineserver -w`;

let home;

export const onWindows = (file) => path.win32.normalize(`Z:${file}`);

/** Its standard output fails on a Unix pipe, so the script must write what it has to say to a file. */
export async function runInWine(script, args = []) {
  assert.equal(process.getuid(), 0, 'This test makes a network namespace, so it needs root.');
  home ??= scratch();
  const env = {
    PATH: process.env.PATH,
    LANG: 'C.UTF-8',
    HOME: home,
    VSMCP_WINE: '1',
    WINEDEBUG: '-all',
    // Else it offers to download .NET and a browser.
    WINEDLLOVERRIDES: 'mscoree,mshtml=',
  };
  const line = ['--net', 'sh', '-c', SCRIPT, 'sh', windowsNode(), onWindows(script), ...args];
  await once(spawn('unshare', line, { env, cwd: home, stdio: 'ignore' }), 'exit');
}

/** The tests' loader needs esbuild, which does not run under Wine. Each module keeps its own place. */
export async function bundle(files, name) {
  const outfile = path.join(root, 'dist/wine', name);
  const keepPlace = ({ path: file }) => ({
    loader: 'ts' as const,
    contents: `const __dirname = ${JSON.stringify(onWindows(path.dirname(file)))};${fs.readFileSync(file, 'utf8')}`,
  });
  await build({
    stdin: {
      contents: files.map((file) => `require(${JSON.stringify(file)});`).join('\n'),
      resolveDir: root,
    },
    outfile,
    tsconfig: path.join(root, 'test/tsconfig.json'),
    bundle: true,
    platform: 'node',
    mainFields: ['es2015', 'module', 'main'],
    external: ['esbuild', 'mocha', 'vscode', 'playwright-core', 'prettier', 'eslint'],
    logLevel: 'error',
    plugins: [{ name: 'place', setup: (it) => it.onLoad({ filter: /\.ts$/ }, keepPlace) }],
  });
  return outfile;
}
