import { AGENT_EVENT } from '@vscode-mcp/base';
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { Connection } from '../../../core/src/cli/connect';
import { installLauncher } from '../../../core/src/cli/connect/launcher';
import { STEPS } from '../../../core/src/cli/extensions';
import { StateFolder } from '../../../core/src/state/state-folder';
import { tool } from '../../rig/bare-window';
import { cliPath, runCli } from '../../rig/cli';
import { describeOffline } from '../../rig/namespace';
import { programThatPrints } from '../../rig/platform';
import { siteForEachTest } from '../../rig/site';
import { root, scratch, writeFiles } from '../../rig/support';
import { AGENTS } from '../clients/agents';
import { installClients, QUIET, QUIET_FILES } from '../clients/connected-clients';
import { ScriptedModel } from '../clients/scripted-model';

const ID = 'vscode-mcp@vscode-mcp';
const IN_CLAUDE = 'mcp__plugin_vscode-mcp_vscode-mcp';
const APPROVED = `plugins.${ID}.mcp_servers.vscode-mcp.default_tools_approval_mode="approve"`;

/** Where a plugin's tools differ from those that `connect` gives. */
const CLIENTS = {
  claude: {
    verb: 'install',
    args: (url) => [...AGENTS.claude.args('Go', url), IN_CLAUDE],
    where: [
      { name: 'ToolSearch', input: { query: `select:${IN_CLAUDE}__where` } },
      { name: `${IN_CLAUDE}__where`, input: {} },
    ],
  },
  codex: {
    verb: 'add',
    args: (url) =>
      AGENTS.codex.args('Go', url).map((word) => word.replace(/^mcp_servers\..*/, APPROVED)),
    where: AGENTS.codex.ours('where', {}),
  },
  copilot: {
    verb: 'install',
    args: (url) => AGENTS.copilot.args('Go', url),
    where: AGENTS.copilot.ours('where', {}),
  },
};

describeOffline('the plugin, in real agents', { file: __filename, install: installClients }, () => {
  const site = siteForEachTest();
  const model = new ScriptedModel();
  const repository = scratch({}, 'a clone');

  before(async () => {
    for (const folder of ['plugin', '.claude-plugin'])
      fs.cpSync(path.join(root, folder), path.join(repository, folder), { recursive: true });
    const socket = net.createServer();
    await once(socket.listen(0, '127.0.0.1'), 'listening');
    await model.listen(socket);
  });
  after(() => model.close());

  for (const [name, { verb, args, where }] of Object.entries(CLIENTS)) {
    it(`gives ${name} the server, the skill and each hook once, also beside connect`, async function () {
      this.timeout(300_000);
      const heard = [];
      const hear = ({ moment }) => (heard.push(moment), moment === 'tool_ends' ? 'It broke.' : '');
      await site().window({ tools: [tool('where', () => 'In the other window.')] });
      const { folder } = await site().window({
        tools: [
          tool('where', () => 'In my window.'),
          tool(AGENT_EVENT, hear, { inputSchema: { type: 'object', additionalProperties: true } }),
        ],
      });
      await installLauncher(new StateFolder(site().home), cliPath);
      const home = scratch(QUIET_FILES, 'home of Ann');
      const projects = { [folder]: { hasTrustDialogAccepted: true } };
      writeFiles(home, { '.claude.json': JSON.stringify({ projects }) });
      const env = {
        ...{ PATH: process.env.PATH, HOME: home, PWD: folder, TMPDIR: scratch(), ...QUIET },
        ...{ VSMCP_HOME: site().home, VSMCP_HOOK_TIMEOUT_MS: '50000' },
        ...AGENTS[name].env(model.url),
      };
      const run = (...words) => {
        const [program, ...first] = installClients()[name];
        const running = promisify(execFile)(program, [...first, ...words], { cwd: folder, env });
        running.child.stdin.end();
        return running;
      };
      async function play(script) {
        heard.length = 0;
        model.play(script);
        await run(...args(model.url));
        return JSON.stringify(model.requests.at(-1));
      }
      const turn = ['turn_begins', 'tool_starts', 'tool_ends', 'turn_ends'];

      if (name === 'claude')
        for (const each of ['.', 'plugin'])
          await run('plugin', 'validate', path.join(repository, each));
      await run('plugin', 'marketplace', 'add', repository);
      await run('plugin', verb, ID);
      const sent = await play([...AGENTS[name].shell('true'), ...where]);
      assert.match(sent, /It broke\.[^]*In my window\./);
      assert.match(sent, /open VS Code window to find callers|vscode-mcp:vscode: /);
      assert.equal(sent.includes('Finds the cause of a failing test'), name !== 'codex');
      assert.deepEqual(heard, turn.toSpliced(1, 0, 'tool_starts', 'tool_ends'));

      const editor = programThatPrints(
        STEPS.flat()
          .map((it) => `vscode-mcp.${it}@99.0.0`)
          .join('\n'),
      );
      const { stdout } = await runCli(['setup', '--yes', '--editor', editor], { env });
      const { label } = new Connection(name, new StateFolder(site().home)).client;
      assert.ok(stdout.includes(`ok    ${label} has the plugin.`), stdout);

      assert.equal((await runCli(['connect', name, '--write'], { env })).code, 0);
      assert.match(await play(AGENTS[name].shell('true')), /It broke\./);
      assert.deepEqual(heard, turn);
    });
  }
});
