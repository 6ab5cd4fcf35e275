import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { parse as parseJson } from 'jsonc-parser';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { launcherCommand, launcherScript } from '../../../core/src/cli/connect/launcher';
import { StateFolder } from '../../../core/src/state/state-folder';
import { Agent } from '../../rig/agent';
import { tool } from '../../rig/bare-window';
import { runCli } from '../../rig/cli';
import { homeAt, isWindows } from '../../rig/platform';
import { Site } from '../../rig/site';
import { scratch } from '../../rig/support';

const APPLICATIONS = { darwin: 'Library/Application Support', win32: 'AppData/Roaming' };
const FILES = {
  claude: ['.claude.json', 'mcpServers'],
  codex: ['.codex/config.toml', 'mcp_servers'],
  gemini: ['.gemini/settings.json', 'mcpServers'],
  opencode: ['.config/opencode/opencode.json', 'mcp'],
  copilot: ['.copilot/mcp-config.json', 'mcpServers'],
  cursor: ['.cursor/mcp.json', 'mcpServers'],
  vscode: [`${APPLICATIONS[process.platform] ?? '.config'}/Code/User/mcp.json`, 'servers'],
};

describe('vscode-mcp connect', () => {
  const state = scratch(
    {},
    isWindows ? `it's a (state) & é! folder` : `it's a "$state" \`é\` \\ folder`,
  );
  const bridge = Object.values(launcherCommand(new StateFolder(state), ['bridge'])).flat();
  const connect = (home, ...args) =>
    runCli(['connect', ...args], { env: { ...homeAt(home), VSMCP_HOME: state } });
  let site, window;

  async function start([command, ...args]: string[], PATH = '/nowhere') {
    const agent = await Agent.over(
      new StdioClientTransport({ command, args, cwd: window.folder, env: { PATH } }),
    );
    site.defer(() => agent.close());
    return agent;
  }

  before(async () => {
    site = await Site.create();
    window = await site.window({ home: state, tools: [tool('ours', () => 'ours ran')] });
    window.provide([tool('forwarded', () => '')], { id: 'external-mcp' });
  });
  after(() => site.dispose());

  for (const [client, [name, section]] of Object.entries(FILES)) {
    it(`adds an entry for ${client} that runs the bridge, beside what was there`, async () => {
      const isToml = name.endsWith('.toml');
      const other = isToml
        ? `[${section}.other]\ncommand = "x" # mine\n`
        : `    "other": { "command": "x" } // mine\n`;
      const home = scratch({ [name]: isToml ? other : `{\n  "${section}": {\n${other}  }\n}\n` });
      const { code, stdout } = await connect(home, client, '--write');
      assert.equal(code, 0);
      assert.ok(stdout.includes(path.join(home, name)), stdout);

      const text = fs.readFileSync(path.join(home, name), 'utf8');
      assert.ok(text.includes(other), text);
      assert.ok(!text.includes(window.record.token) && !/token|bearer|127\.0/i.test(text), text);
      const { command, args = [] } = (isToml ? parseToml : parseJson)(text)[section]['vscode-mcp'];
      const agent = await start([command, args].flat());
      assert.equal(await agent.text('ours'), 'ours ran');
      assert.equal((await agent.toolNames()).includes('forwarded'), client !== 'claude');
    });
  }

  it('prints what it would write, and writes it once', async () => {
    const home = scratch();
    const printed = await connect(home, 'codex');
    assert.match(printed.stderr, /config\.toml.*--write/);
    assert.deepEqual(fs.readdirSync(home), []);
    await connect(home, 'codex', '--write');
    assert.match((await connect(home, 'codex', '--write')).stdout, /already has/);
    assert.equal(fs.readFileSync(path.join(home, FILES.codex[0]), 'utf8'), printed.stdout);
  });

  it('exits with 2 for an unknown client and for a broken file', async () => {
    const home = scratch({ '.claude.json': '{ oops' });
    for (const [client, why] of [
      ['constructor', /Choose from: claude, codex/],
      ['claude', /left as it is.*line 1/],
    ] as const) {
      const { code, stderr } = await connect(home, client, '--write');
      assert.equal(code, 2);
      assert.match(stderr, why);
    }
  });

  it('mends a launcher that has lost its bundle', async () => {
    await connect(scratch(), 'cursor');
    fs.rmSync(path.join(state, 'bin/vscode-mcp.cjs'));
    await connect(scratch(), 'cursor');
    assert.equal(await (await start(bridge)).text('ours'), 'ours ran');
  });

  it("reads its arguments on a Node that says it is Electron, as the desktop editor's does", async () => {
    const preload = path.join(
      scratch({ 'as.js': "process.versions.electron = '37.0.0'" }),
      'as.js',
    );
    const env = { VSMCP_HOME: state, NODE_OPTIONS: `--require ${JSON.stringify(preload)}` };
    const { stdout, stderr } = await runCli(['call', 'ours'], { env });
    assert.equal(stdout, 'ours ran\n', stderr);
  });

  it('runs on the Node of PATH once the one that it named is gone', async () => {
    await connect(scratch(), 'cursor');
    const orphan = path.join(state, 'bin/orphan.cmd');
    fs.writeFileSync(orphan, launcherScript(['/gone/node'], state), { mode: 0o700 });
    const agent = await start([orphan, 'bridge'], path.dirname(process.execPath));
    assert.equal(await agent.text('ours'), 'ours ran');
  });
});
