import type { Call } from '@vscode-mcp/api';
import { deferred, DisposableStore, TIMED_OUT, within, type Deadline } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import type { SaveGuard } from '../../common/save-guard';
import { indented, lines, someOf } from '../../common/text';
import { findTests, type FoundTests, type TestRequest } from '../../tests/discovery';
import { reportTests } from '../../tests/report';
import { TestRun } from '../../tests/test-run';
import { testName } from '../../tests/tree';
import type { DebugRun } from '../session/run';
import type { DebugRuns } from '../session/runs';
import { LAUNCH_MARK } from './plan';

/** An extension reads its runner's report once the session has ended. */
const VERDICT_TIMEOUT_MS = 5000;

export interface TestStart {
  readonly runs: DebugRuns;
  readonly saveGuard: SaveGuard;
  readonly saved: Set<string>;
  readonly deadline: Deadline;
  readonly claim: (run: DebugRun) => void;
}

/** Has a test's extension start the debugger, and takes the session that it starts. */
export async function debugTest(
  request: TestRequest,
  start: TestStart,
  call: Call,
): Promise<DebugRun> {
  const found = await findTests(request, start.deadline, call);
  assertOneFile(found, call);
  return start.saveGuard.keepDuring('debug.saveBeforeStart', start.saved, () =>
    awaitSession(new TestRun(found, vscode.TestRunProfileKind.Debug), start, call),
  );
}

async function awaitSession(
  tests: TestRun,
  { runs, deadline, claim }: TestStart,
  call: Call,
): Promise<DebugRun> {
  const appeared = deferred<DebugRun>();
  const listeners = new DisposableStore();
  listeners.add(
    // The Debug Console would cover the terminal that the person types in.
    vscode.debug.registerDebugConfigurationProvider('*', {
      resolveDebugConfigurationWithSubstitutedVariables: (_folder, configuration) => ({
        ...configuration,
        internalConsoleOptions: 'neverOpen',
      }),
    }),
  );
  listeners.add(
    runs.onDidAdd(({ run, adapter }) => {
      if (adapter !== run.root || LAUNCH_MARK in adapter.session.configuration || run.owner) return;
      listeners.dispose();
      claim(run);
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
    .then(() => within(tests.done, run.root.interrupted ? 0 : VERDICT_TIMEOUT_MS))
    .then(() => tests.cancel());
  run.testReport = async (call) => {
    await settled;
    // Some extensions report nothing from a debug session.
    if (tests.outcomes.size === 0) return '';
    return `Tests: ${reportTests(tests, call, { withOutput: false }).text}`;
  };
}

/** Extensions start a session for each file. */
function assertOneFile(found: readonly FoundTests[], call: Call): void {
  const items = found.flatMap((each) => each.items);
  if (new Set(items.map(({ uri }) => uri?.fsPath)).size === 1) return;
  const choices = items.map(
    (item) => `${item.uri ? call.displayPath(item.uri.fsPath) : ''} ${testName(item)}`,
  );
  throw new Error(
    `That means tests in several files. Give one as file:\n${indented(someOf(choices, 20))}`,
  );
}
