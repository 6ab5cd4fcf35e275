import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { root } from './support';

/** The built command line: `npm run package -- cli`. */
export const cliPath = path.join(root, 'dist/cli/vscode-mcp.js');

/** Runs it with nothing of our environment but PATH and Windows' shell. `onStart` gets the child process. */
export async function runCli(args, { env = {}, cwd = '/', input = '', onStart = undefined } = {}) {
  const { PATH, ComSpec } = process.env;
  const child = spawn(process.execPath, [cliPath, ...args], {
    cwd,
    env: { PATH, ComSpec, ...env },
  });
  child.stdin.on('error', () => {}).end(input);
  onStart?.(child);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { code, stdout, stderr };
}
