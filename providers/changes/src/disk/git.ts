import { childEnvironment, programPath } from '@vscode-mcp/base';
import { execFile } from 'node:child_process';
import { DELAY_MS } from '../delays';

/** Runs a command that only reads. It gives nothing where git fails, or is missing. */
export type Git = (args: readonly string[], input?: string) => Promise<Buffer | undefined>;

const MAX_OUTPUT = 512 * 1024 * 1024;
/** It writes nothing, fetches nothing, and starts no program that the repository names. */
const QUIETLY = ['--no-optional-locks', '--no-replace-objects', '-c', 'core.fsmonitor=false'];

export function gitIn(cwd: string, program: string): Git {
  // A variable such as GIT_DIR would point every folder at one repository.
  const inherited = Object.entries(childEnvironment()).filter(
    ([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE|\w+_PATHSPECS)$/.test(name),
  );
  const env = { ...Object.fromEntries(inherited), LC_ALL: 'C', GIT_NO_LAZY_FETCH: '1' };
  const options = { cwd, env, timeout: DELAY_MS.git, maxBuffer: MAX_OUTPUT, windowsHide: true };
  return (args, input = '') =>
    new Promise((resolve) => {
      const child = execFile(
        programPath(program),
        [...QUIETLY, ...args],
        { ...options, encoding: 'buffer' },
        // With 1, `check-ignore` says that it has found nothing.
        (error, output) => resolve(!error || error.code === 1 ? output : undefined),
      );
      child.stdin?.on('error', () => undefined).end(input);
    });
}

export function fieldsOf(output: Buffer | undefined): string[] {
  return output?.toString().split('\0').slice(0, -1) ?? [];
}
