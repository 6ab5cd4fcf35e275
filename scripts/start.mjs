// Builds everything and opens an editor with the extensions in a scratch profile.
// With --demo it does so headless, and makes one call.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { listExtensions, root } from './lib/extensions.js';
import { codeServer, ensureSystemPackages, findChromium, findOnPath, run } from './lib/programs.js';
import { installDependencies, packageExtensions, runNode } from './lib/setup.mjs';

const scratch = path.join(root, 'dist/profile');
const cli = path.join(root, 'dist/cli/vscode-mcp.js');
const profile = [
  '--user-data-dir',
  path.join(scratch, 'data'),
  '--extensions-dir',
  path.join(scratch, 'extensions'),
];

installDependencies();
packageExtensions();
const code = findOnPath('code');
if (process.argv.includes('--demo')) {
  ensureSystemPackages({ 'chromium-headless-shell': findChromium });
  runNode(['-r', './test/rig/register.js', 'test/demo.ts']);
} else if (code) {
  runNode([cli, 'install', '--editor', code, '--', ...profile]);
  const { default: crossSpawn } = await import('cross-spawn');
  crossSpawn.sync(code, [...profile, '--new-window', root], { stdio: 'inherit' });
  printHowToConnect('A new window has opened.');
} else {
  await startCodeServer();
}

async function startCodeServer() {
  const { node, entry } = codeServer();
  const password = randomBytes(12).toString('hex');
  const address = `127.0.0.1:${await freePort()}`;
  const config = path.join(scratch, 'code-server.yaml');
  mkdirSync(scratch, { recursive: true });
  rmSync(config, { force: true });
  writeFileSync(config, `bind-addr: ${address}\nauth: password\npassword: "${password}"\n`, {
    mode: 0o600,
  });

  const editor = [entry, '--config', config, ...profile];
  // These would take the place of the password and the address that we print.
  const { PASSWORD, HASHED_PASSWORD, CODE_SERVER_HOST, PORT, VSCODE_IPC_HOOK_CLI, ...env } =
    process.env;
  const files = listExtensions().flatMap(({ name, vsix }) =>
    ['pack', 'example', 'relay'].includes(name) ? [] : vsix,
  );
  run(node, [...editor, '--force', ...files.flatMap((file) => ['--install-extension', file])], {
    env,
  });

  const server = spawn(node, [...editor, '--disable-telemetry', '--disable-update-check', root], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => server.kill(signal));
  server.stdout.on('data', (text) => {
    if (!String(text).includes('HTTP server listening')) return;
    printHowToConnect(`Open http://${address} with the password ${password}. Ctrl+C here ends it.`);
  });
  process.exitCode = (await once(server, 'exit'))[0] ?? 0;
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

function printHowToConnect(where) {
  const command = `node ${path.relative(process.cwd(), cli)}`;
  console.log(`
${where}
Trust the folder when the editor asks. Then, from this folder:

  ${command} call execute '{"command":"echo hello"}'
  ${command} connect claude --write    (or codex, gemini, opencode, cursor, vscode)
`);
}
