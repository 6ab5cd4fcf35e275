import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../../rig/support';
import { connectedClients } from './connected-clients';

/** Both files have an old error, and the edit moves the one in its own file. */
const LANGUAGES = {
  TypeScript: {
    files: {
      'tsconfig.json': '{ "compilerOptions": { "strict": true } }',
      'price.ts': 'export function fmt(cents: number) {\n  return cents;\n}\nlongBroken;\n',
      'cart.ts': "import { fmt } from './price';\n\nfmt(250);\nlongBroken;\n",
    },
    file: 'price.ts',
    from: 'export function fmt(cents: number) {',
    to: '// In a currency.\nexport function fmt(cents: number, currency: string) {',
    told: /1 new problem after this edit:\\ncart\.ts:3:1 error Expected 2 arguments/,
  },
  Python: {
    files: {
      'price.py': 'def fmt(cents):\n    return cents\nprint(longBroken)\n',
      'cart.py': 'from price import fmt\n\nfmt(250)\nprint(longBroken)\n',
    },
    file: 'price.py',
    from: 'def fmt(cents):',
    to: '# In a currency.\ndef fmt(cents, currency):',
    told: /1 new problem after this edit:\\ncart\.py:3:1 error Argument missing/,
  },
};

const COMMAND = { command: 'echo ran-$((6 * 7))' };

const AGENTS = {
  claude: {
    args: () => ['-p', 'Go', '--allowedTools', 'Read,Edit,mcp__vscode-mcp__execute'],
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'none',
      ENABLE_TOOL_SEARCH: 'true',
    }),
    script: (file_path, from, to) => [
      { name: 'ToolSearch', input: { query: 'select:mcp__vscode-mcp__execute' } },
      { name: 'mcp__vscode-mcp__execute', input: COMMAND },
      { name: 'Read', input: { file_path } },
      { name: 'Edit', input: { file_path, old_string: from, new_string: to } },
    ],
  },
  gemini: {
    args: () => ['--yolo', '--model', 'gemini-2.5-pro', '-p', 'Go'],
    env: (url) => ({
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: 'none',
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      METADATA_SERVER_DETECTION: 'none',
      REMOTE_CONTAINERS: '1',
    }),
    script: (file_path, from, to) => [
      { name: 'mcp_vscode-mcp_execute', input: COMMAND },
      {
        name: 'replace',
        input: { file_path, instruction: 'Edit', old_string: from, new_string: to },
      },
    ],
  },
  codex: {
    args: (url) => [
      ...['exec', '--skip-git-repo-check', '--sandbox', 'workspace-write', '--model', 'gpt-5.5'],
      // In place of the person's answer under /hooks.
      '--dangerously-bypass-hook-trust',
      ...['-c', 'model_provider="test"'],
      ...['-c', `model_providers.test={name="test",base_url="${url}/v1",wire_api="responses"}`],
      ...['-c', 'mcp_servers.vscode-mcp.default_tools_approval_mode="approve"'],
      ...['-c', 'mcp_servers.vscode-mcp.required=true'],
      'Go',
    ],
    env: () => ({}),
    script: (file, from, to) => [
      {
        type: 'function_call',
        namespace: 'mcp__vscode_mcp',
        name: 'execute',
        arguments: JSON.stringify(COMMAND),
      },
      {
        type: 'custom_tool_call',
        name: 'apply_patch',
        input: `*** Begin Patch\n*** Update File: ${path.basename(file)}\n@@\n-${from}\n${to.replace(/^/gm, '+')}\n*** End Patch\n`,
      },
    ],
  },
  opencode: {
    args: () => ['run', '--model', 'anthropic/claude-sonnet-4-5', 'Go'],
    env: (url) => ({
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        lsp: false,
        formatter: false,
        provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: 'none' } } },
      }),
    }),
    script: (filePath, from, to) => [
      { name: 'vscode-mcp_execute', input: COMMAND },
      { name: 'read', input: { filePath } },
      { name: 'edit', input: { filePath, oldString: from, newString: to } },
    ],
  },
};

describe("what a real agent's model is told", function () {
  this.timeout(180_000);
  const { window, model, run } = connectedClients({
    fixtures: ['pyright'],
    files: { ...LANGUAGES.TypeScript.files, ...LANGUAGES.Python.files },
  });

  for (const [name, agent] of Object.entries(AGENTS)) {
    for (const [language, { files, file, from, to, told }] of Object.entries(LANGUAGES)) {
      it(`${name} runs a command, and hears of the ${language} caller that its edit broke`, async () => {
        writeFiles(window.folder, files);
        const edited = path.join(window.folder, file);
        model.play(agent.script(edited, from, to));
        const env = { ...agent.env(model.url), VSMCP_HOOK_TIMEOUT_MS: '50000' };
        const { all } = await run(name, agent.args(model.url), { env });
        const { tools, system, instructions, ...last } = model.requests.at(-1) ?? assert.fail(all);
        const sent = JSON.stringify(last);
        const trail = `${all}\n${sent.slice(-3000)}`;

        assert.ok(fs.readFileSync(edited, 'utf8').includes(to), trail);
        assert.match(sent, /ran-42\\n\[exit code: 0\]/, trail);
        assert.match(sent, told, trail);
        assert.doesNotMatch(sent, /(error|warning) [^\\]*(\\")?longBroken/, trail);
      });
    }
  }

  it('Claude Code offers the language tools at once, and defers the rest', async () => {
    model.play([]);
    await run('claude', AGENTS.claude.args(), { env: AGENTS.claude.env(model.url) });
    const [first] = model.requests;
    const offered = first.tools.filter((tool) => !tool.defer_loading).map(({ name }) => name);
    for (const name of ['get_diagnostics', 'get_references', 'rename_symbol'])
      assert.ok(offered.includes(`mcp__vscode-mcp__${name}`), String(offered));
    assert.ok(!offered.includes('mcp__vscode-mcp__terminal_close'));
    assert.match(JSON.stringify(first), /After an edit/);
  });
});
