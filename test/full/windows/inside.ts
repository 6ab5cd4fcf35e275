// Runs on Node for Windows, and writes what it saw to a file: its standard output fails on a Unix pipe.
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { removeAtExit, spawnTree } from '@vscode-mcp/base';
import crossSpawn from 'cross-spawn';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { executeTool } from '../../../providers/execute/src/execute-tool';
import { Agent } from '../../rig/agent';
import { createBareWindow } from '../../rig/bare-window';

const [cli, report, commands, leftover] = process.argv.slice(2);
const seen: Record<string, unknown> = { platform: process.platform };

async function main() {
  removeAtExit(leftover);
  const base = fs.mkdtempSync(path.join(os.tmpdir(), 'Ann (Work) & Co '));
  const [home, state, cwd] = ['home', 'state', 'project'].map((name) => path.join(base, name));
  for (const folder of [home, cwd]) fs.mkdirSync(folder);
  for (const name of ['chcp', 'cmd', 'node', 'hostname'])
    fs.writeFileSync(path.join(cwd, `${name}.bat`), `@echo x> "%~dp0${name}.ran"\r\n`);
  const env = { ...process.env, USERPROFILE: home, VSMCP_HOME: state };
  const run = (...args) =>
    spawnSync(process.execPath, [cli, ...args], { cwd, env, encoding: 'utf8' });

  const open = async () => {
    const window = createBareWindow({ home: state, folders: [cwd], settings: { port: 27681 } });
    window.provide([executeTool]);
    await window.runtime.start();
    return window;
  };
  const first = await open();
  seen.connect = run('connect', 'gemini', '--write').status;
  const settings = JSON.parse(fs.readFileSync(path.join(home, '.gemini/settings.json'), 'utf8'));
  const { command, args } = settings.mcpServers['vscode-mcp'];
  const agent = await Agent.over(
    new StdioClientTransport({ command, args, cwd, env, stderr: 'pipe' }),
  );
  seen.description = (await agent.client.listTools()).tools.at(-1).description;

  const outputs = (seen.outputs = {});
  for (const line of JSON.parse(fs.readFileSync(commands, 'utf8')))
    outputs[line] = (await agent.call('execute', { command: line })).text.replaceAll('\r', '');

  const { id } = first.runtime.identity.info;
  first.dispose();
  const second = await open();
  seen.keepsId = second.runtime.identity.info.id === id;
  seen.afterReload = (await agent.call('execute', { command: 'exit 0' })).text;

  await once(spawnTree('hostname', [], { cwd, env }, crossSpawn).child, 'close');
  await agent.close();
  second.dispose();
  seen.log = run('log').stdout;
  run('disconnect', 'gemini');
  seen.left = fs.readdirSync(path.join(home, '.gemini'));
  seen.planted = fs.readdirSync(cwd).filter((name) => name.endsWith('.ran'));
}

main()
  .catch((error) => (seen.error = error.stack))
  .finally(() => {
    fs.writeFileSync(report, JSON.stringify(seen));
    process.exit();
  });
