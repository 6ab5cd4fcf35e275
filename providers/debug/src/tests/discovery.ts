import type { CallContext } from '@vscode-mcp/api';
import { Deadline, TIMED_OUT, until, within } from '@vscode-mcp/base';
import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { assertSameCheckout } from '../common/checkout';
import { lines, section } from '../common/text';
import {
  EXTENSION_START_MS,
  FILE_RELOAD_MS,
  FIND_TESTS_MS,
  FIND_TESTS_POLL_MS,
  WINDOW_START_MS,
} from '../delays';
import { loadTopLevel, testRunners, type TestRunner } from '../internals/test-controllers';
import {
  discoveryError,
  isContainer,
  itemsOf,
  nameMatchers,
  outermost,
  relationTo,
  testName,
  withDescendants,
} from './tree';

const MAX_NAMES = 40;

export interface TestRequest {
  /** Absolute: a file or a folder. */
  readonly file?: string;
  readonly name?: string;
}

export interface FoundTests extends TestRunner {
  readonly items: readonly vscode.TestItem[];
}

/** When an extension was last asked to read a file's tests, or all of them. */
const readAt = new WeakMap<vscode.TestItem | vscode.TestController, number>();

/** @throws If the file does not exist. */
export function testRequest(
  file: string | undefined,
  name: string | undefined,
  call: CallContext,
): TestRequest {
  assertSameCheckout(call, 'tests');
  const resolved = file === undefined ? undefined : call.resolvePath(file);
  if (resolved === undefined || statSync(resolved, { throwIfNoEntry: false }))
    return { file: resolved, name };
  throw new Error(`${resolved} does not exist. Give a file or a folder that holds tests.`);
}

export function describeRequest({ file, name }: TestRequest, call: CallContext): string {
  const which = name === undefined ? 'all tests' : `the tests named ${JSON.stringify(name)}`;
  return file === undefined ? which : `${which} in ${call.displayPath(file)}`;
}

/**
 * The tests that a request means, as they are on disk. Finding them can run the project's code.
 * @throws If there are none, with the reason.
 */
export async function findTests(
  request: TestRequest,
  deadline: Deadline,
  call: CallContext,
): Promise<FoundTests[]> {
  const over = new AbortController();
  const found = await within(
    search(request, call, over.signal),
    deadline.left,
    call.signal,
  ).finally(() => over.abort());
  if (found !== TIMED_OUT) return found;
  throw new Error(
    `The test extension was still looking for tests after ${deadline}, so none ran. Call again, with a larger timeout_ms.`,
  );
}

async function search(
  request: TestRequest,
  call: CallContext,
  signal: AbortSignal,
): Promise<FoundTests[]> {
  const { file } = request;
  const refreshed = new Set<vscode.TestController>();
  const refresh = async ({ controller }: TestRunner): Promise<void> => {
    if (refreshed.has(controller)) return;
    refreshed.add(controller);
    const now = Date.now();
    await controller.refreshHandler?.(new vscode.CancellationTokenSource().token);
    readAt.set(controller, now);
  };
  for (let wait: Deadline | undefined; ; await sleep(FIND_TESTS_POLL_MS, undefined, { signal })) {
    const isRetry = wait !== undefined;
    const runners = await testRunners();
    await Promise.all([loadTopLevel(runners), awaitReloads(isRetry ? 0 : FILE_RELOAD_MS)]);
    await Promise.all(
      runners.map(async (runner) => {
        // An extension's file watcher lags behind what an agent has just written.
        if (isRetry || !file || hasChanged(file, runner.controller)) await refresh(runner);
        await resolve(runner.controller, itemsOf(runner.controller.items), file);
      }),
    );
    const inFile = select(runners, { file });
    const found = request.name === undefined ? inFile : select(runners, request);
    const isBusy = (inFile.length > 0 ? inFile : select(runners, {})).some(({ items }) =>
      withDescendants(items).some(({ busy }) => busy),
    );
    if (found.length > 0 && !isBusy) return found;
    // Many extensions start only once a file of their language is loaded.
    if (!isRetry && file) await vscode.workspace.openTextDocument(file).then(undefined, () => {});
    if (!wait || isBusy)
      wait = new Deadline(runners.length === 0 ? waitForExtension() : FIND_TESTS_MS);
    if (wait.isOver) throw notFound(request, runners, inFile, call);
  }
}

/** Not every test extension says that it is one. */
function waitForExtension(): number {
  const usual = testExtensions().length > 0 ? EXTENSION_START_MS : FIND_TESTS_MS;
  return Math.max(usual, WINDOW_START_MS - process.uptime() * 1000);
}

async function awaitReloads(timeoutMs: number): Promise<void> {
  const reloads = vscode.workspace.textDocuments.map(async (document) => {
    if (document.isDirty || document.uri.scheme !== 'file') return;
    const stats = statSync(document.fileName, { throwIfNoEntry: false });
    if (!stats || Date.now() - stats.ctimeMs > timeoutMs) return;
    const bare = (text: string): string => text.replace(/[^!-~]/g, '');
    const onDisk = bare(await readFile(document.fileName, 'utf8'));
    const isCurrent = (): boolean => bare(document.getText()) === onDisk;
    await until(vscode.workspace.onDidChangeTextDocument, isCurrent, timeoutMs);
  });
  await Promise.allSettled(reloads);
}

/** Extensions read a file's tests only when asked. */
async function resolve(
  controller: vscode.TestController,
  items: readonly vscode.TestItem[],
  file: string | undefined,
  relation = file === undefined ? undefined : relationTo(file),
): Promise<void> {
  const wanted = items.filter((item) => relation?.(item) !== 'elsewhere');
  await Promise.all(
    wanted.map(async (item) => {
      const isUnread = item.children.size === 0 && !readAt.has(item);
      const isStale = (): boolean => isContainer(item) && hasChanged(item.uri!.fsPath, item, false);
      if (item.canResolveChildren && (isUnread || isStale())) {
        const now = Date.now();
        await controller.resolveHandler?.(item);
        readAt.set(item, now);
      }
      await resolve(controller, itemsOf(item.children), file, relation);
    }),
  );
}

/** @param ifFolder The answer for a folder, whose time says nothing of its files. */
function hasChanged(
  file: string,
  reader: vscode.TestItem | vscode.TestController,
  ifFolder = true,
): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return ifFolder;
  return stats.ctimeMs >= (readAt.get(reader) ?? performance.timeOrigin);
}

function select(runners: readonly TestRunner[], { file, name }: TestRequest): FoundTests[] {
  const relation = file === undefined ? undefined : relationTo(file);
  const foundBy = (passes: (item: vscode.TestItem) => boolean): FoundTests[] =>
    runners.flatMap((runner) => {
      const isWanted = (item: vscode.TestItem): boolean =>
        (!relation || relation(item) === 'inside') && passes(item);
      const items = outermost(itemsOf(runner.controller.items), isWanted);
      return items.length > 0 ? { ...runner, items } : [];
    });
  const matchers = name === undefined ? [(): boolean => true] : nameMatchers(name);
  return matchers.map(foundBy).find((found) => found.length > 0) ?? [];
}

function testExtensions(): string[] {
  return vscode.extensions.all
    .filter(({ packageJSON }) => packageJSON.categories?.includes?.('Testing'))
    .map(({ id }) => id);
}

function notFound(
  { file, name }: TestRequest,
  runners: readonly TestRunner[],
  inFile: readonly FoundTests[],
  call: CallContext,
): Error {
  if (runners.length === 0) {
    const installed = testExtensions().join(', ');
    const advice = installed
      ? `set up ${installed}, which may start only when given a test file`
      : 'install the extension for their runner';
    return new Error(
      `No test extension is active in this window, so no test ran. Run the tests with their own command, or ask the user to ${advice}.`,
    );
  }
  const all = withDescendants(
    (inFile.length > 0 ? inFile : select(runners, {})).flatMap(({ items }) => items),
  );
  const tests = all.filter((item) => item.children.size === 0 && !isContainer(item));
  const files = all.flatMap(({ uri }) => (uri ? call.displayPath(uri.fsPath) : []));
  const list = (heading: string, rows: string[]): string =>
    section(heading, [...new Set(rows)], MAX_NAMES);
  const what = `${name === undefined ? '' : ` named ${JSON.stringify(name)}`}${file ? ` in ${call.displayPath(file)}` : ''}`;
  return new Error(
    lines(
      `No tests found${what} by ${runners.map(({ controller }) => controller.label).join(', ')}, so none ran.`,
      inFile.length > 0
        ? list('There are:', tests.map(testName))
        : list('There are tests in:', files),
      list('Errors in finding tests:', all.flatMap(discoveryError)),
    ),
  );
}
