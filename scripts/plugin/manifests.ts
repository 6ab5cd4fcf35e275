// The one source of the plugin's manifests, and of the entry for the MCP registry.
import { CLIENTS } from '../../core/src/cli/connect/clients';
import { COPILOT_EVENTS, HOOK_TIMEOUT_S } from '../../core/src/cli/connect/hook-entries';
import { keywords, license, name, version } from '../../package.json';

/** The registry takes no more than 100 characters. */
const description =
  "Gives your agent VS Code's language tools, terminals and debugger, and checks each change.";
const author = { name: `The ${name} authors` };
const about = { name, version, description, author, license, keywords };

/** Codex tells a server nothing of the plugin's folder, so the bridge is found with no script of ours. */
const START_BRIDGE = [
  "const { resolve } = require('path');",
  "const home = process.env.VSMCP_HOME || resolve(require('os').homedir(), '.vscode-mcp');",
  "const file = resolve(home, 'bin/vscode-mcp.cjs');",
  "if (require('fs').existsSync(file)) { process.argv.splice(1, 0, file); require(file); }",
  "else { console.error('Install the vscode-mcp extensions, and open an editor window once.'); process.exitCode = 2; }",
].join(' ');

/** What `connect` would write, but for the program. */
function servers(client: 'claude' | 'codex' | 'copilot') {
  const flags = client === 'claude' ? CLIENTS.claude.bridgeFlags : [];
  const args = ['-e', START_BRIDGE, 'bridge', ...flags];
  const entry = CLIENTS[client].entry({ command: 'node', args });
  if ('env_vars' in entry) entry.env_vars.push('VSMCP_HOME');
  // Copilot would start it in the plugin's folder. For Codex, this very field would mean that folder.
  const place = client === 'copilot' && { cwd: '.' };
  return { mcpServers: { [name]: { ...entry, ...place } } };
}

const hookLine = (client: string) => `node "\${CLAUDE_PLUGIN_ROOT}/hook.cjs" ${client}`;

function groupedHooks(client: 'claude' | 'codex') {
  const { events, matcher, timeout } = CLIENTS[client].hooks;
  const hooks = [{ type: 'command', command: hookLine(client), timeout }];
  const groupFor = (event: string) => (event.includes('Tool') ? { matcher, hooks } : { hooks });
  return { hooks: Object.fromEntries(events.map((event) => [event, [groupFor(event)]])) };
}

/** Copilot denies a tool whose hook fails, as it would with no Node. */
function copilotHooks() {
  const hook = {
    type: 'command',
    bash: `${hookLine('copilot')} || true`,
    powershell: `try { ${hookLine('copilot')} } catch {}; exit 0`,
    timeoutSec: HOOK_TIMEOUT_S,
  };
  return { version: 1, hooks: Object.fromEntries(COPILOT_EVENTS.map((event) => [event, [hook]])) };
}

/** Each client prefers the manifest in a folder of its own. */
function filesFor(client: Parameters<typeof servers>[0], folder: string, hooks: object, more = {}) {
  const paths = { mcpServers: `./${folder}/mcp.json`, hooks: `./${folder}/hooks.json` };
  return {
    [`plugin/${folder}/plugin.json`]: { ...about, skills: './skills/', ...paths, ...more },
    [`plugin/${folder}/mcp.json`]: servers(client),
    [`plugin/${folder}/hooks.json`]: hooks,
  };
}

/** By path from the repository's root. */
export const MANIFESTS = {
  // All three clients read this one.
  '.claude-plugin/marketplace.json': {
    name,
    owner: author,
    metadata: { description },
    plugins: [{ name, description, source: './plugin' }],
  },
  ...filesFor('claude', '.claude-plugin', groupedHooks('claude')),
  ...filesFor('codex', '.codex-plugin', groupedHooks('codex')),
  ...filesFor('copilot', '.plugin', copilotHooks(), { agents: './agents/' }),
  // Its `name` holds the repository's owner, so the release adds that.
  'plugin/server.json': {
    $schema: 'https://static.modelcontextprotocol.io/schemas/2025-10-17/server.schema.json',
    title: 'VS Code MCP',
    description,
    version,
    packages: [
      {
        registryType: 'npm',
        identifier: name,
        version,
        transport: { type: 'stdio' },
        packageArguments: [{ type: 'positional', value: 'bridge' }],
      },
    ],
  },
};
