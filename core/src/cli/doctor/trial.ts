import { deferred, inert, TRY_PROVIDERS, type TrialReport } from '@vscode-mcp/base';
import { errorCodeOf } from '../../protocol/service';
import { textOf, withClient } from '../client';
import { EXIT, print, printJson } from '../output';
import { describeTrial, forOthers, hasFailure } from './trial-report';

/** For the person to approve. It is also longer than any step, with its cleaning up. */
const SILENCE_MS = 120_000;

export async function tryProviders(options: { session?: string; json?: boolean }): Promise<void> {
  const silence = deferred<never>();
  let last = 'Asking the window';
  const timer = setTimeout(() => {
    const advice = 'Answer the request in the editor, or reload its window, and try again.';
    silence.reject(new Error(`Gave up after ${SILENCE_MS / 1000} s at "${last}". ${advice}`));
  }, SILENCE_MS);
  const onMessage = (message: string): void => {
    if (message === last) return;
    last = message;
    timer.refresh();
    console.error(inert(message));
  };
  // To ask `external-mcp` for its tools would start the person's servers.
  const client = { client: 'vscode-mcp-doctor', without: ['external-mcp'], onMessage };
  const result = await withClient({ ...client, session: options.session }, ({ callTool }) =>
    Promise.race([callTool(TRY_PROVIDERS, {}), silence.promise]),
  ).finally(() => clearTimeout(timer));
  if (errorCodeOf(result) === 'unknown-tool')
    throw new Error('That window has an older version. Run "vscode-mcp install", then reload it.');
  if (result.isError) throw new Error(`${textOf(result)}\nIt ended at "${last}".`);

  const report = forOthers(result._meta?.['vscode-mcp/trial'] as TrialReport);
  if (options.json) printJson(report);
  else print(describeTrial(report));
  if (hasFailure(report)) process.exitCode = EXIT.failed;
}
