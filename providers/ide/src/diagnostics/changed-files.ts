import { childEnvironment, errorCode, programPath, withSlashes } from '@vscode-mcp/base';
import { execFile } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { DELAY_MS } from '../delays';
import { ToolError } from '../tool-error';

const MAX_GIT_OUTPUT = 32 * 1024 * 1024;

/** For each file, the way to its earlier text, which is `undefined` if it is new. */
export type ChangedFiles = Map<string, () => Promise<string | undefined>>;

type Git = (folder: string, ...args: string[]) => Promise<string>;

/**
 * The files under the folder that are modified, staged, untracked or deleted, or `undefined`
 * if it is in no repository. It asks git, because the editor's own view lags by seconds.
 * @param since A revision. Also the files that differ from where this branch left it.
 */
export async function changedFiles(
  program: string,
  folder: string,
  signal: AbortSignal,
  since?: string,
): Promise<ChangedFiles | undefined> {
  const git: Git = async (cwd, ...args) => {
    const env = { ...childEnvironment(), LC_ALL: 'C' };
    const options = { cwd, env, timeout: DELAY_MS.program, maxBuffer: MAX_GIT_OUTPUT, signal };
    const all = ['--no-optional-locks', ...args];
    return (await promisify(execFile)(programPath(program), all, options)).stdout;
  };
  try {
    const base = since === undefined ? undefined : await forkPoint(git, folder, since);
    return await changesIn(git, folder, base);
  } catch (error) {
    if (/not a git repository/.test(String(error))) return undefined;
    if (errorCode(error) !== 'ENOENT') throw error;
    throw new ToolError('no-git', 'git was not found. Install it, or set git.path.');
  }
}

async function forkPoint(git: Git, folder: string, since: string): Promise<string> {
  await git(folder, 'rev-parse', '--show-prefix');
  const base = await git(folder, 'merge-base', '--end-of-options', since, 'HEAD').catch(() => '');
  if (base) return base.trim();
  const problem = `git knows no revision ${JSON.stringify(since)} that shares history with this branch. Give since a branch, tag or commit, such as origin/main.`;
  throw new ToolError('bad-arguments', problem);
}

async function changesIn(git: Git, folder: string, base?: string): Promise<ChangedFiles> {
  const common = ['-z', '--no-renames', '--ignore-submodules=none'];
  const [prefix, status, committed] = await Promise.all([
    git(folder, 'rev-parse', '--show-prefix'),
    git(folder, 'status', '--porcelain', '-uall', ...common, '--', '.'),
    base ? git(folder, 'diff', '--name-only', '--relative', ...common, base, 'HEAD', '--') : '',
  ]);
  // Each entry is two status letters, a space, and a path from the repository's top.
  const start = 3 + prefix.replace(/\r?\n$/, '').length;
  const names = [...status.split('\0').map((it) => it.slice(start)), ...committed.split('\0')];
  const changes: ChangedFiles = new Map();
  for (const name of new Set(names.filter(Boolean))) {
    const file = path.resolve(folder, name);
    const earlier = `${base ?? 'HEAD'}:./${withSlashes(name)}`;
    if (statSync(file, { throwIfNoEntry: false })?.isFile() ?? true) {
      changes.set(file, () => git(folder, 'cat-file', 'blob', earlier).catch(() => undefined));
    } else if (existsSync(path.join(file, '.git'))) {
      // Of the repositories inside this one, only a submodule has a commit recorded here.
      const commit = (await git(folder, 'rev-parse', '--verify', earlier).catch(() => '')).trim();
      const isStaged = commit || (await git(folder, 'ls-files', '--', `:(literal)${name}`));
      if (!isStaged) continue;
      for (const [inner, text] of await changesIn(git, file, commit || undefined))
        changes.set(inner, text);
    }
  }
  return changes;
}
