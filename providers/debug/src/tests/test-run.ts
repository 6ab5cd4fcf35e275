import { DisposableStore, Emitter, messageOf, until, within } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { PrintedText } from '../common/printed-text';
import { CANCEL_MS, LATE_TEST_RUN_MS } from '../delays';
import { onCall, replaceToken, watchRuns } from '../internals/watch-test-runs';
import type { FoundTests } from './discovery';
import type { TestOutcome, TestResults, TestState } from './report';
import { itemsOf, testId } from './tree';

const MAX_OUTPUT_BYTES = 4000;
/** A later state replaces an earlier one only if it is no better, as in the editor. */
const STATES: TestState[] = ['skipped', 'passed', 'failed', 'errored'];

/** Runs tests through their extensions, and notes what those report. The editor shows it too. */
export class TestRun implements TestResults {
  readonly outcomes = new Map<string, TestOutcome>();
  readonly errors: string[] = [];
  readonly asked: vscode.TestItem[];
  /** It never rejects. */
  readonly done: Promise<void>;
  private readonly printed = new PrintedText(MAX_OUTPUT_BYTES);
  private readonly cancellation = new vscode.CancellationTokenSource();
  private readonly open = new Set<vscode.TestRun>();
  private readonly changes = new Emitter();
  private readonly listeners = new DisposableStore();
  private runCount = 0;

  /** @throws If no extension can run these tests in this way. */
  constructor(found: readonly FoundTests[], kind: vscode.TestRunProfileKind) {
    const requests = found.flatMap((each) =>
      requestsFor(each, kind).map((request) => ({ controller: each.controller, request })),
    );
    if (requests.length === 0) {
      const verb = kind === vscode.TestRunProfileKind.Debug ? 'debug' : 'run';
      throw new Error(
        `${found[0]!.controller.label} offers no way to ${verb} these tests. Start their runner directly instead.`,
      );
    }
    this.asked = found.flatMap(({ items }) => items);
    this.done = Promise.all(requests.map((each) => this.serve(each.controller, each.request)))
      .then(() =>
        until(this.changes.event, () => this.runCount + this.errors.length > 0, LATE_TEST_RUN_MS),
      )
      // A handler that has thrown may never end its run.
      .then(() =>
        until(
          this.changes.event,
          () => this.open.size === 0,
          this.errors.length > 0 ? LATE_TEST_RUN_MS : Infinity,
        ),
      )
      .then(() => this.finish());
  }

  get wasCancelled(): boolean {
    return this.cancellation.token.isCancellationRequested;
  }

  get output(): string {
    return this.printed.read();
  }

  async cancel(): Promise<void> {
    if (this.listeners.isDisposed) return;
    this.cancellation.cancel();
    await within(this.done, CANCEL_MS);
    this.finish();
  }

  private finish(): void {
    for (const run of this.open) run.end();
    this.listeners.dispose();
  }

  private serve(controller: vscode.TestController, request: vscode.TestRunRequest): Promise<void> {
    return new Promise<void>((resolve) => {
      const handle = async (): Promise<void> =>
        request.profile!.runHandler(request, this.cancellation.token);
      const watcher = { controller, request, onRun: (run: vscode.TestRun) => this.observe(run) };
      this.listeners.add(watchRuns(watcher, () => resolve(handle())));
    }).catch((error) => void this.errors.push(`${controller.label} failed: ${messageOf(error)}`));
  }

  private observe(run: vscode.TestRun): void {
    this.runCount++;
    this.open.add(run);
    for (const state of STATES)
      onCall(run, state, (...args) => this.open.has(run) && this.note(args[0], state, args[1]));
    onCall(run, 'appendOutput', (text) => void this.printed.append(text));
    onCall(run, 'end', () => this.open.delete(run) && this.changes.fire());
    this.listeners.add(replaceToken(run, this.cancellation.token, () => void this.cancel()));
    this.changes.fire();
  }

  private note(item: vscode.TestItem, state: TestState, given: unknown): void {
    const earlier = this.outcomes.get(testId(item));
    // Some extensions fail the test that they have just killed.
    if (this.wasCancelled || (earlier && STATES.indexOf(earlier.state) > STATES.indexOf(state)))
      return;
    const messages = typeof given === 'object' ? ([given].flat() as vscode.TestMessage[]) : [];
    this.outcomes.set(testId(item), {
      item,
      state,
      messages: [...(earlier?.messages ?? []), ...messages],
    });
  }
}

/** Each test goes to the person's default profile, among those that take it. */
function requestsFor(
  { controller, profiles, items }: FoundTests,
  kind: vscode.TestRunProfileKind,
): vscode.TestRunRequest[] {
  const offered = profiles()
    .filter((profile) => profile.kind === kind)
    .sort((a, b) => Number(b.isDefault) - Number(a.isDefault));
  const groups = new Map<vscode.TestRunProfile, vscode.TestItem[]>();
  const assign = (item: vscode.TestItem): void => {
    const profile = offered.find(({ tag }) => !tag || item.tags.some(({ id }) => id === tag.id));
    if (!profile) return itemsOf(item.children).forEach(assign);
    groups.set(profile, groups.get(profile) ?? []);
    groups.get(profile)!.push(item);
  };
  items.forEach(assign);
  return [...groups].map(([profile, include]) => {
    const isAll =
      include.length === controller.items.size && include.every(({ parent }) => !parent);
    // With `preserveFocus`, the editor opens no view.
    return new vscode.TestRunRequest(isAll ? undefined : include, [], profile, false, true);
  });
}
