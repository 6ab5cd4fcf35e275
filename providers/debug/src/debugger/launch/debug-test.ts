import type { Call } from '@vscode-mcp/api';
import { deferred, TIMED_OUT, within, type Deadline } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { lines, section } from '../../common/text';
import type { UnsavedWork } from '../../common/unsaved-work';
import { TEST_REPORT_MS } from '../../delays';
import type { FoundTests } from '../../tests/discovery';
import { reportTests } from '../../tests/report';
import { TestRun } from '../../tests/test-run';
import { testName } from '../../tests/tree';
import type { DebugRun } from '../session/run';
import type { DebugRuns } from '../session/runs';
import { LAUNCH_MARK } from './plan';
import { hookStarts } from './start-hooks';

/** Holds a test's `postDebugTask` for us to run, since the editor would save the person's files. */
export const TASK_AFTER = '__vscodeMcpTaskAfter';

/** What one call's start works with. */
export interface StartContext {
  readonly call: Call;
  readonly deadline: Deadline;
  /** Receives the person's files that the editor saved for it. */
  readonly saved: Set<string>;
  /** Is given each session before its first message. */
  readonly onSession?: (run: DebugRun) => void;
}

/** Has a test's extension start the debugger, and takes the session that it starts. */
export async function debugTest(
  found: FoundTests[],
  runs: DebugRuns,
  unsavedWork: UnsavedWork,
  { call, deadline, onSession }: StartContext,
): Promise<DebugRun> {
  const tests = new TestRun(found, vscode.TestRunProfileKind.Debug);
  const appeared = deferred<DebugRun>();
  const listeners = vscode.Disposable.from(
    hookStarts({
      begin: () => unsavedWork.override(),
      finish: ({ postDebugTask, ...configuration }) => ({
        ...configuration,
        // The Debug Console would cover the terminal that the person types in.
        internalConsoleOptions: 'neverOpen',
        ...(postDebugTask && { [TASK_AFTER]: postDebugTask }),
      }),
    }),
    runs.onDidAdd(({ run, adapter }) => {
      if (adapter !== run.root || LAUNCH_MARK in adapter.session.configuration || run.owner) return;
      listeners.dispose();
      onSession?.(run);
      adopt(run, tests);
      appeared.resolve(run);
    }),
  );
  let run: DebugRun | typeof TIMED_OUT | void = undefined;
  try {
    run = await within(Promise.race([appeared.promise, tests.done]), deadline.left, call.signal);
  } finally {
    listeners.dispose();
    if (typeof run !== 'object') await tests.cancel();
  }
  if (typeof run === 'object') return run;
  throw new Error(
    run === TIMED_OUT
      ? `The test extension had started no debugger after ${deadline}. Raise timeout_ms if it is only slow.`
      : lines('The test extension started no debugger.', reportTests(tests, call).text),
  );
}

function adopt(run: DebugRun, tests: TestRun): void {
  const over = deferred();
  run.onDidChange(() => run.ended && over.resolve());
  const settled = over.promise
    .then(() => within(tests.done, run.root.interrupted ? 0 : TEST_REPORT_MS))
    .then(() => tests.cancel());
  run.testReport = async (call) => {
    if (!run.ended) return '';
    await settled;
    // Some extensions report nothing from a debug session.
    if (tests.outcomes.size === 0) return '';
    return `Tests: ${reportTests(tests, call, { withOutput: false }).text}`;
  };
}

/** Extensions start a session for each file. */
export function assertOneFile(found: readonly FoundTests[], call: Call): void {
  const items = found.flatMap((each) => each.items);
  if (new Set(items.map(({ uri }) => uri?.fsPath)).size === 1) return;
  const choices = items.map(
    (item) => `${item.uri ? call.displayPath(item.uri.fsPath) : ''} ${testName(item)}`,
  );
  throw new Error(section('That means tests in several files. Give one as file:', choices, 20));
}
