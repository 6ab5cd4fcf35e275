import { counted, cutOutput, marker, someOf } from '@vscode-mcp/base';
import { existsSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import type { TestItem, TestMessage } from 'vscode';
import { clip, indented, lines, type Paths } from '../common/text';
import { discoveryError, isContainer, lineage, testId, testName, withDescendants } from './tree';

const MAX_FAILURES = 20;
const MAX_MESSAGE = 1500;

export type TestState = 'skipped' | 'passed' | 'failed' | 'errored';

export interface TestOutcome {
  readonly item: TestItem;
  readonly state: TestState;
  readonly messages: readonly TestMessage[];
}

export interface TestResults {
  readonly asked: readonly TestItem[];
  /** By `idOf`. */
  readonly outcomes: ReadonlyMap<string, TestOutcome>;
  /** The extension's own. */
  readonly errors: readonly string[];
  readonly output: string;
  readonly wasCancelled: boolean;
}

export interface TestReport {
  readonly text: string;
  /** Whether any test came to a result. */
  readonly ran: boolean;
  readonly failed: number;
}

export function reportTests(
  results: TestResults,
  paths: Paths,
  { withOutput = true } = {},
): TestReport {
  const { counts, unanswered } = tally(results);
  const count = (state: TestState): number => counts.filter((each) => each.state === state).length;
  const failures = counts.filter(isFailure);
  const errors = [...results.errors, ...withDescendants(results.asked).flatMap(discoveryError)];
  const ran = counts.some(({ item, state }) => state !== 'errored' && !isContainer(item));
  const skippedFiles = whollySkipped(counts, paths);
  const { output } = results;
  const troubles = failures.length + errors.length + unanswered.length + skippedFiles.length;
  const isClean = ran && troubles === 0;
  const totals =
    count('skipped') === counts.length
      ? `No test ran: ${count('skipped')} skipped`
      : `${count('passed')} passed, ${failures.length} failed, ${count('skipped')} skipped`;
  const text = lines(
    ran ? totals : whyNoneRan(results, failures.length + errors.length > 0),
    ...describeFailures(failures, paths),
    ran && errors.length > 0 && marker('incomplete', 'the test extension reports these errors'),
    indented(someOf(errors, MAX_FAILURES).map((each) => clip(withoutColours(each), MAX_MESSAGE))),
    skippedFiles.length > 0 &&
      `[every test asked for was skipped in ${someOf(skippedFiles, 5).join(', ')}; some extensions report a failed build so]`,
    withOutput && !isClean && output && `Output:\n${output}`,
    ran &&
      unanswered.length > 0 &&
      marker(
        'incomplete',
        `${counted(unanswered.length, 'test')} gave no result: ${someOf(unanswered.map(testName), 5).join(', ')}`,
      ),
  );
  return { text, ran, failed: failures.length };
}

/** A suite counts only where it failed and none of its tests did, as in a hook. */
function tally({ asked, outcomes }: TestResults): {
  counts: TestOutcome[];
  unanswered: TestItem[];
} {
  const all = [...outcomes.values()];
  const above = (some: TestOutcome[]): Set<string> =>
    new Set(some.flatMap(({ item }) => lineage(item).slice(0, -1).map(testId)));
  const [suites, failedSuites] = [above(all), above(all.filter(isFailure))];
  const askedIds = new Set(asked.map(testId));
  const counts = all.filter((outcome) => {
    const { item, state } = outcome;
    if (isFailure(outcome)) return !failedSuites.has(testId(item));
    // Runners report as skipped what a filter left out.
    if (state === 'skipped' && !lineage(item).some((each) => askedIds.has(testId(each))))
      return false;
    return !suites.has(testId(item)) && item.children.size === 0 && !isContainer(item);
  });
  const countedIds = new Set(counts.map(({ item }) => testId(item)));
  const unanswered = withDescendants(asked).filter(
    (item) =>
      item.children.size === 0 &&
      !isContainer(item) &&
      !suites.has(testId(item)) &&
      !lineage(item).some((each) => countedIds.has(testId(each))),
  );
  return { counts, unanswered };
}

/** Go's extension skips the tests of a package that does not compile. */
function whollySkipped(counts: readonly TestOutcome[], paths: Paths): string[] {
  const filesOf = (some: readonly TestOutcome[]): Set<string> =>
    new Set(some.flatMap(({ item }) => item.uri?.fsPath ?? []));
  const others = filesOf(counts.filter(({ state }) => state !== 'skipped'));
  return [...filesOf(counts)].filter((file) => !others.has(file)).map(paths.displayPath);
}

function isFailure({ state }: TestOutcome): boolean {
  return state === 'failed' || state === 'errored';
}

function whyNoneRan({ asked, wasCancelled }: TestResults, hasErrors: boolean): string {
  if (wasCancelled) return 'No test had come to a result.';
  if (hasErrors) return 'The tests failed to build or to start, so none came to a result.';
  return withDescendants(asked).every(isContainer)
    ? 'No tests found there, so none ran.'
    : 'The test extension reported no result, so nothing is known of these tests. They may have failed to build or to start.';
}

/** A failed build gives every test the same message. */
function describeFailures(failures: readonly TestOutcome[], paths: Paths): string[] {
  let previous = '';
  const described = failures.slice(0, MAX_FAILURES).map(({ item, state, messages }) => {
    const said = [...new Set(messages.map(describeMessage))].slice(0, 3).join('\n');
    const body = said.length > 200 && said === previous ? 'The same message.' : said;
    previous = said;
    const heading = `${state === 'failed' ? 'FAILED' : 'ERROR'} ${failureLocation(item, messages, paths)}`;
    return lines(
      `${heading}${isContainer(item) ? '' : testName(item)}`.trim(),
      body && indented(body.split('\n')),
    );
  });
  const more = failures.slice(MAX_FAILURES).map(({ item }) => testName(item));
  if (more.length === 0) return described;
  return [
    ...described,
    `[${more.length} more failed; run one by name: ${someOf(more, 30).join(', ')}]`,
  ];
}

function failureLocation(item: TestItem, messages: readonly TestMessage[], paths: Paths): string {
  // Extensions take locations from a runner's output, and can get them wrong.
  const located = messages.find(({ location }) => location && existsSync(location.uri.fsPath));
  const { uri, range } = located?.location ?? item;
  return uri ? `${paths.displayPath(uri.fsPath)}${range ? `:${range.start.line + 1}` : ''} ` : '';
}

function describeMessage({ message, expectedOutput, actualOutput }: TestMessage): string {
  const value = (label: string, text: string | undefined): string | false =>
    text !== undefined && `${label}: ${clip(withoutColours(text), MAX_MESSAGE)}`;
  return lines(
    cutOutput(
      withoutColours(typeof message === 'string' ? message : (message?.value ?? '')),
      MAX_MESSAGE,
    ),
    value('expected', expectedOutput),
    value('actual', actualOutput),
  );
}

/** Not `plainText`: in a value that a test compared, what stands before a `\r` counts. */
function withoutColours(text: string): string {
  return stripVTControlCharacters(String(text)).replace(/\r+\n/g, '\n').trimEnd();
}
