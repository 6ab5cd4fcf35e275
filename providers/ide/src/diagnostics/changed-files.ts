import { childEnvironment, errorCode, programPath } from '@vscode-mcp/base';
import { execFile } from 'node:child_process';
import { statSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { DELAY_MS } from '../delays';
import { ToolError } from '../tool-error';

const MAX_GIT_OUTPUT = 32 * 1024 * 1024;

/**
 * The files under the folder that are modified, staged, untracked or deleted, or `undefined`
 * if it is in no repository. It asks git, because the editor's own view lags by seconds.
 */
export async function changedFiles(
  git: string,
  folder: string,
  signal: AbortSignal,
): Promise<string[] | undefined> {
  const run = async (...args: string[]): Promise<string> => {
    const options = {
      cwd: folder,
      env: { ...childEnvironment(), LC_ALL: 'C' },
      timeout: DELAY_MS.program,
      maxBuffer: MAX_GIT_OUTPUT,
      signal,
    };
    return (await promisify(execFile)(programPath(git), ['--no-optional-locks', ...args], options))
      .stdout;
  };
  try {
    const prefix = (await run('rev-parse', '--show-prefix')).replace(/\r?\n$/, '');
    const status = await run('status', '--porcelain', '-z', '--no-renames', '-uall', '--', '.');
    // Each entry is two status letters, a space, and a path from the repository's top.
    return status
      .split('\0')
      .filter(Boolean)
      .map((entry) => path.join(folder, entry.slice(3 + prefix.length)))
      .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile() ?? true);
  } catch (error) {
    if (/not a git repository/.test(String(error))) return undefined;
    if (errorCode(error) !== 'ENOENT') throw error;
    throw new ToolError('no-git', 'git was not found. Install it, or set git.path.');
  }
}
