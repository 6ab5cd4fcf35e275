// How each real agent is run against the scripted model, and how its model calls its tools.
import assert from 'node:assert/strict';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { scratch, until } from '../../rig/support';

const OPENCODE_MODEL = ['--model', 'anthropic/claude-sonnet-4-5'];
const opencodeConfig = (url, more = {}) => ({
  OPENCODE_CONFIG_CONTENT: JSON.stringify({
    ...more,
    provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: 'none' } } },
  }),
});

/** `shell`, `edit`, `ours` and `subagent` each give the calls that do the job. */
export const AGENTS = {
  claude: {
    args: (prompt) => ['-p', prompt, '--allowedTools', 'Read,Edit,Write,Bash,mcp__vscode-mcp'],
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'none',
      ENABLE_TOOL_SEARCH: 'true',
    }),
    subagent: (prompt) => [
      { name: 'Agent', input: { description: 'Help', prompt, run_in_background: false } },
    ],
    shell: (command) => [{ name: 'Bash', input: { command } }],
    edit: (file_path, from, to) => [
      { name: 'Read', input: { file_path } },
      { name: 'Edit', input: { file_path, old_string: from, new_string: to } },
    ],
    ours: (name, input) => [
      { name: 'ToolSearch', input: { query: `select:mcp__vscode-mcp__${name}` } },
      { name: `mcp__vscode-mcp__${name}`, input },
    ],
  },
  gemini: {
    args: (prompt) => ['--yolo', '--model', 'gemini-2.5-pro', '-p', prompt],
    env: (url) => ({
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: 'none',
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      METADATA_SERVER_DETECTION: 'none',
      REMOTE_CONTAINERS: '1',
    }),
    shell: (command) => [{ name: 'run_shell_command', input: { command } }],
    edit: (file_path, from, to) => [
      {
        name: 'replace',
        input: { file_path, instruction: 'Edit', old_string: from, new_string: to },
      },
    ],
    ours: (name, input) => [{ name: `mcp_vscode-mcp_${name}`, input }],
  },
  codex: {
    args: (prompt, url) => [
      ...['exec', '--skip-git-repo-check', '--sandbox', 'workspace-write', '--model', 'gpt-5.5'],
      // In place of the person's answer under /hooks.
      '--dangerously-bypass-hook-trust',
      ...['-c', 'model_provider="test"'],
      ...['-c', `model_providers.test={name="test",base_url="${url}/v1",wire_api="responses"}`],
      ...['-c', 'mcp_servers.vscode-mcp.default_tools_approval_mode="approve"'],
      ...['-c', 'mcp_servers.vscode-mcp.required=true'],
      prompt,
    ],
    env: () => ({}),
    shell: (cmd) => [
      { type: 'function_call', name: 'exec_command', arguments: JSON.stringify({ cmd }) },
    ],
    edit: (file, from, to) => [
      {
        type: 'custom_tool_call',
        name: 'apply_patch',
        input: `*** Begin Patch\n*** Update File: ${path.basename(file)}\n@@\n-${from}\n${to.replace(/^/gm, '+')}\n*** End Patch\n`,
      },
    ],
    ours: (name, input) => [
      {
        type: 'function_call',
        namespace: 'mcp__vscode_mcp',
        name,
        arguments: JSON.stringify(input),
      },
    ],
  },
  opencode: {
    args: (prompt) => ['run', ...OPENCODE_MODEL, prompt],
    env: (url) => opencodeConfig(url, { lsp: false, formatter: false }),
    // A plugin hears of a stop only afterwards, when a bare `run` has already left.
    server: ['serve', '--hostname', '127.0.0.1', '--port', '0'],
    subagent: (prompt) => [
      { name: 'task', input: { description: 'Help', prompt, subagent_type: 'general' } },
    ],
    shell: (command) => [{ name: 'bash', input: { command, description: 'Run' } }],
    edit: (filePath, from, to) => [
      { name: 'read', input: { filePath } },
      { name: 'edit', input: { filePath, oldString: from, newString: to } },
    ],
    ours: (name, input) => [{ name: `vscode-mcp_${name}`, input }],
  },
  opencode2: {
    args: (prompt) => ['run', '--standalone', ...OPENCODE_MODEL, prompt],
    // It must not open the database of opencode 1.
    env: (url) => ({ ...opencodeConfig(url), ANTHROPIC_API_KEY: 'none', XDG_DATA_HOME: scratch() }),
    subagent: (prompt) => [
      { name: 'subagent', input: { description: 'Help', prompt, agent: 'general' } },
    ],
    shell: (command) => [{ name: 'shell', input: { command } }],
    edit: (path, from, to) => [{ name: 'edit', input: { path, oldString: from, newString: to } }],
    ours: (name, input) => [
      {
        // It asks its model before its servers have connected, and may have our instructions before our tools.
        needs: 'terminal_list_sessions({',
        meanwhile: (count) => ({ name: 'glob', input: { pattern: `nothing-${count}` } }),
        name: 'execute',
        input: { code: `return await tools["vscode-mcp"].${name}(${JSON.stringify(input)})` },
      },
    ],
  },
  copilot: {
    args: (prompt) => ['-p', prompt, '--allow-all'],
    env: (url) => ({
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_TYPE: 'anthropic',
      COPILOT_PROVIDER_API_KEY: 'none',
      COPILOT_MODEL: 'claude-sonnet-4.5',
    }),
    subagent: (prompt) => [
      {
        name: 'task',
        input: {
          description: 'Help',
          prompt,
          name: 'helper',
          agent_type: 'general-purpose',
          mode: 'sync',
        },
      },
    ],
    shell: (command) => [{ name: 'bash', input: { command, description: 'Run' } }],
    edit: (path, from, to) => [{ name: 'edit', input: { path, old_str: from, new_str: to } }],
    ours: (name, input) => [{ name: `vscode-mcp-${name}`, input }],
  },
};

/** In a script: the model says that it is done. */
export const STOP = undefined;

/**
 * Has a real agent take one prompt, while its model makes the calls of `script`. For example:
 * `playTurn(clients, 'claude', [...AGENTS.claude.shell('touch a'), ...AGENTS.claude.edit(file, 'a', 'b')])`.
 * @param clients From `connectedClients`.
 * @returns `sent`: the conversation at each request to the model, as JSON. `output`: what the agent printed.
 */
export async function playTurn(clients, name, script, { prompt = 'Go', cwd = undefined } = {}) {
  const { model, run, start, window } = clients;
  const agent = AGENTS[name];
  const options = { cwd, env: { ...agent.env(model.url), VSMCP_HOOK_TIMEOUT_MS: '50000' } };
  const args = agent.args(prompt, model.url);
  if (agent.server) {
    const url = await urlPrintedBy(start(name, agent.server, options));
    args.push('--attach', url, '--dir', cwd ?? window.folder);
  }
  model.play(script);
  const { all: output } = await run(name, args, options);
  if (agent.server)
    await until('the end of the script', () => model.requests.length > script.length, 90_000);
  assert.ok(model.requests.length > 0, output);
  const sent = model.requests.map(({ tools, system, instructions, ...conversation }) =>
    JSON.stringify(conversation),
  );
  return { sent, output };
}

async function urlPrintedBy(server) {
  server.stderr.resume();
  for await (const line of createInterface(server.stdout)) {
    const [url] = /http:\S+/.exec(line) ?? [];
    if (url) return url;
  }
  assert.fail('The server did not start.');
}
