import type { Tool } from '@vscode-mcp/api';
import {
  Deadline,
  defineTool,
  errorResult,
  marker,
  Optional,
  TIMED_OUT,
  within,
} from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { lines } from '../common/text';
import { noteSaving, noteUnsaved, type UnsavedWork } from '../common/unsaved-work';
import { TEST_BUILD_START_MS } from '../delays';
import { describeRequest, findTests, testRequest } from './discovery';
import { reportTests } from './report';
import { TestRun } from './test-run';

class TestsInput {
  @Optional('non-empty string', 'A test file or a folder.')
  file?: string;

  @Optional('non-empty string', 'A test or suite, or part of its name.')
  name?: string;

  @Optional('from 0')
  timeout_ms = 300_000;
}

export function testsTool(unsavedWork: UnsavedWork): Tool {
  return defineTool({
    name: 'run_tests',
    description:
      "After a change, runs tests (all by default) through the editor's test extension. Returns the counts and each failure. To see why one fails, use debug_trace.",
    effect: 'execute',
    alwaysLoad: true,
    input: TestsInput,

    prepare({ file, name }, context) {
      const plan = testRequest(file, name, context);
      return { plan, summary: `Run ${describeRequest(plan, context)}` };
    },

    async run({ timeout_ms }, call, request) {
      const deadline = new Deadline(timeout_ms);
      call.progress({ message: 'Finding tests' });
      const found = await findTests(request, deadline, call);
      call.progress({ message: 'Running tests' });
      const saved = new Set<string>();
      const run = await unsavedWork.keepDuring('task', saved, async () => {
        const begun = new TestRun(found, vscode.TestRunProfileKind.Run);
        await within(begun.done, Math.min(deadline.left, TEST_BUILD_START_MS));
        return begun;
      });
      const waited = await within(run.done, deadline.left, call.signal).finally(() => run.cancel());

      const { text, ran, failed } = reportTests(run, call);
      call.reportExit(run.wasCancelled ? null : Number(failed > 0 || !ran));
      const result = lines(
        text,
        noteSaving(saved, call),
        noteUnsaved('the tests ran', call),
        waited === TIMED_OUT
          ? marker(
              'incomplete',
              `the run was cancelled after ${deadline}. Raise timeout_ms, or run fewer tests.`,
            )
          : run.wasCancelled && marker('incomplete', 'the user cancelled the run'),
      );
      return ran ? result : errorResult(result);
    },
  });
}
