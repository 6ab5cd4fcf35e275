import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { MANIFESTS } from '../../../scripts/plugin/manifests';
import { root, scratch } from '../../rig/support';

const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');

describe('the plugin', () => {
  it('has current manifests: "npm run plugin" writes them', () => {
    for (const [file, value] of Object.entries(MANIFESTS))
      assert.deepEqual(JSON.parse(read(file)), value, file);
  });

  it('names only tools and parameters that exist', () => {
    const prose = read('plugin/skills/vscode/SKILL.md') + read('plugin/agents/debugger.agent.md');
    const reference = read('docs/tools.md');
    for (const name of prose.match(/(?<=`)[a-z]+_\w+/g))
      assert.match(reference, new RegExp(`\\b${name}\\b`));
  });

  it('before the extension has run, has silent hooks and a server that says what to do', () => {
    const options = { env: { VSMCP_HOME: scratch() }, encoding: 'utf8' } as const;
    const run = (args) => spawnSync(process.execPath, args, options);
    const hook = run([path.join(root, 'plugin/hook.cjs'), 'claude']);
    assert.deepEqual([hook.status, hook.stdout + hook.stderr], [0, '']);
    const server = run(MANIFESTS['plugin/.codex-plugin/mcp.json'].mcpServers['vscode-mcp'].args);
    assert.match(server.stderr, /^Install the vscode-mcp extensions/);
    assert.equal(server.status, 2);
  });
});
