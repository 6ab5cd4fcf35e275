import path from 'node:path';
import { byWindow } from '../hook/by-window';
import { factsOf, type DiagnosticsFacts } from '@vscode-mcp/base';
import { StateFolder } from '../../state/state-folder';
import { textOf, withClient, type ClientOptions } from '../client';
import { EXIT, print } from '../output';

/** That nothing checks these is no reason to hold up a commit. */
const NOT_CODE =
  /^(plaintext|markdown|restructuredtext|ignore|properties|dotenv|ini|yaml|xml|log|diff)$/;

export async function check(
  paths: string[],
  options: ClientOptions & { project?: boolean; timeout?: string; since?: string; new?: boolean },
): Promise<void> {
  if (options.project && paths.length > 0) throw new Error('Give either paths or --project.');
  const seconds = Number(options.timeout ?? 50);
  if (!(seconds > 0)) throw new Error(`--timeout takes seconds, not "${options.timeout}".`);

  const files = paths.map((file) => path.resolve(file));
  const whole = options.project ? { project: true } : { changed: true };
  const scope = files.length > 0 ? { files, affected: true } : whole;
  const change = { since: options.since, only_new: options.new };
  const input = { ...scope, ...change, severity: 'warning', timeout_ms: Math.ceil(seconds * 1000) };
  const session = options.session ?? byWindow(new StateFolder(), files)[0]?.window.sessionId;
  const result = await withClient({ ...options, session }, (client) =>
    client.callTool('get_diagnostics', input),
  );
  if (result.isError) throw new Error(textOf(result));
  const facts = factsOf(result);
  const isIdle =
    facts && facts.checked.files + facts.checked.dependents + facts.problems.length === 0;
  print(
    [isIdle && 'Nothing was checked.', textOf(result), ...(facts?.notes ?? [])]
      .filter(Boolean)
      .join('\n'),
  );
  if (!facts) throw new Error('Update the Language Tools extension, and reload the window.');
  process.exitCode = exitCodeOf(facts, files.length > 0);
}

function exitCodeOf({ problems, caveats, checked }: DiagnosticsFacts, hasPaths: boolean): number {
  if (problems.some(({ severity }) => severity === 'error')) return EXIT.failed;
  const isNothingChecked = hasPaths && checked.files === 0;
  // Errors come first, so a cut has lost none.
  const gaps = caveats.filter(
    ({ code, language = '' }) =>
      code !== 'cut' && code !== 'unproven' && (isNothingChecked || !NOT_CODE.test(language)),
  );
  return gaps.length > 0 ? EXIT.error : EXIT.done;
}
