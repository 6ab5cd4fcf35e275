import { childEnvironment, errorCode, programPath } from '@vscode-mcp/base';
import { spawn } from 'node:child_process';
import { DELAY_MS } from '../delays';

export interface RipgrepRun {
  readonly program: string;
  readonly args: readonly string[];
  readonly folder: string;
  readonly separator: '\n' | '\0';
  readonly signal: AbortSignal;
  /** Return false to stop. */
  onRecord(record: string): boolean;
}

export const LIMITS = { timeoutMs: DELAY_MS.program, recordLength: 4_000_000 };

const MAX_STDERR = 4000;

/**
 * Resolves to the reasons, if any, why some matches may be missing.
 * @throws If ripgrep rejects the pattern, or cannot run.
 */
export function runRipgrep(run: RipgrepRun, limits = LIMITS): Promise<string[]> {
  const { program, args, folder, separator, signal } = run;
  // With --no-messages it is silent about unreadable files, so what it does say is fatal.
  const child = spawn(programPath(program), ['--no-messages', '--no-ignore-messages', ...args], {
    cwd: folder,
    env: childEnvironment(),
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: limits.timeoutMs,
    windowsHide: true,
    signal,
  });
  const gaps = new Set<string>();
  let isStopped = false;
  let errors = '';
  /** `undefined` while the rest of an oversized record goes by. */
  let partial: string | undefined = '';

  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    const parts = chunk.split(separator);
    for (const [index, part] of parts.entries()) {
      if (partial !== undefined) partial += part;
      if (partial !== undefined && partial.length > limits.recordLength) {
        gaps.add('matches in lines of several megabytes were skipped');
        partial = undefined;
      }
      if (index === parts.length - 1 || isStopped) return;
      if (partial !== undefined && !run.onRecord(partial)) {
        isStopped = true;
        child.kill();
      }
      partial = '';
    }
  });
  child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
    errors = (errors + chunk).slice(0, MAX_STDERR);
  });

  return new Promise((resolve, reject) => {
    child.on('error', (error) => {
      const isMissing = errorCode(error) === 'ENOENT';
      reject(
        isMissing ? new Error(`Cannot search ${folder}: it, or ripgrep, was not found.`) : error,
      );
    });
    child.on('close', (code) => {
      if (code === 2 && errors) return reject(new Error(errors.trim().replace(/^rg: /, '')));
      if (code === null && !isStopped)
        gaps.add(`the search stopped after ${limits.timeoutMs / 1000} s`);
      resolve([...gaps]);
    });
  });
}
