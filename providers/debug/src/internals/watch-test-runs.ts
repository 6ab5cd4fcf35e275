import type { Disposable } from '@vscode-mcp/api';
import { AsyncLocalStorage } from 'node:async_hooks';
import type { CancellationToken, TestController, TestRun, TestRunRequest } from 'vscode';

interface Watcher {
  readonly controller: TestController;
  readonly request: TestRunRequest;
  readonly onRun: (run: TestRun) => void;
}

const watchers = new Set<Watcher>();
const originals = new Map<TestController, TestController['createTestRun']>();
/** Some extensions report under a request of their own making. */
const context = new AsyncLocalStorage<Watcher>();

/** Calls `start`, and hands over each run that the extension makes for it, and none of the person's. */
export function watchRuns(watcher: Watcher, start: () => void): Disposable {
  const { controller } = watcher;
  watchers.add(watcher);
  if (!originals.has(controller)) {
    const original = controller.createTestRun;
    originals.set(controller, original);
    controller.createTestRun = (request, ...rest) => {
      const run = original.call(controller, request, ...rest);
      const owner = [...watchers].find((each) => each.request === request) ?? context.getStore();
      if (owner?.controller === controller && watchers.has(owner)) owner.onRun(run);
      return run;
    };
  }
  context.run(watcher, start);
  return {
    dispose() {
      if (!watchers.delete(watcher)) return;
      // While it is on, every promise in the extension host costs more.
      if (watchers.size === 0) context.disable();
      if ([...watchers].some((each) => each.controller === controller)) return;
      controller.createTestRun = originals.get(controller)!;
      originals.delete(controller);
    },
  };
}

/** Tells of each call of a run's method, since the editor tells extensions no results. */
export function onCall<
  Name extends 'skipped' | 'passed' | 'failed' | 'errored' | 'appendOutput' | 'end',
>(run: TestRun, name: Name, listener: (...args: Parameters<TestRun[Name]>) => unknown): void {
  const original = run[name] as typeof listener;
  run[name] = ((...args: Parameters<TestRun[Name]>) => {
    listener(...args);
    original(...args);
  }) as TestRun[Name];
}

/** The person's Cancel button ends the editor's token, and extensions listen to either. */
export function replaceToken(
  run: TestRun,
  token: CancellationToken,
  cancel: () => void,
): Disposable {
  const listener = run.token.onCancellationRequested(cancel);
  Object.assign(run, { token });
  return listener;
}
