import assert from 'node:assert/strict';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import webpack from 'webpack';
import configs from '../../webpack.config';
import { PROVIDERS } from '../reference/product';
import { Editor } from '../rig/editor';
import { root, scratch, until } from '../rig/support';
import { ourLongestHold, reportHolds, reportRatio, reportValue, START_HOLD_MS } from './measure';

const ROUNDS = 7;
/** A window that has just opened is busy with its own start. */
const SETTLE_MS = 3000;
const IDLE_MS = 15_000;

export default async function () {
  await activationTime();
  await coldHolds();
}

async function activationTime() {
  const fixture = path.join(root, 'test/fixtures/extensions/bare-extension');
  const [{ output, ...ours }] = configs;
  await promisify(webpack)({
    ...ours,
    name: 'bare-extension',
    entry: { extension: path.join(fixture, 'source.js') },
    output: { ...output, path: path.join(fixture, 'dist') },
    plugins: [],
    dependencies: [],
  });

  const editor = await Editor.start({ extensions: PROVIDERS, fixtures: ['bare-extension'] });
  try {
    const window = await editor.open(scratch());
    const samples = { ours: [], baseline: [] };
    for (let round = 0; round < ROUNDS; round++) {
      await window.reload();
      const marks = await until('the marks', async () => {
        const all = await window.run(() => globalThis.MonacoPerformanceMarks.getMarks());
        return (
          all.some(({ name }) => name.endsWith('didActivateExtension/test.bare-extension')) && all
        );
      });
      samples.ours.push(timeSpent(marks, 'vscode-mcp.'));
      samples.baseline.push(timeSpent(marks, 'test.bare-extension'));
    }
    reportRatio({
      name: 'Activation of the host and its providers, against one extension with a bare SDK server',
      target: 2,
      ...samples,
    });
  } finally {
    await editor.stop();
  }
}

async function coldHolds() {
  const editor = await Editor.start({ extensions: PROVIDERS, fixtures: ['profiler'] });
  try {
    const window = await editor.open(scratch());
    const [activation, firstList] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      await window.reload();
      await sleep(SETTLE_MS);
      activation.push(
        await window.run((vscode) =>
          vscode.extensions.getExtension('test.profiler').exports.stop(),
        ),
      );
      firstList.push(
        await ourLongestHold(window, async () => (await window.connect()).toolNames()),
      );
      await window.disconnectAgents();
    }
    reportHolds('Activation', activation, { limit: START_HOLD_MS });
    reportHolds('The first tool list, which loads the providers', firstList, {
      limit: START_HOLD_MS,
    });

    const timerRuns = () =>
      window.run((vscode) => vscode.extensions.getExtension('test.profiler').exports.timers.runs);
    await sleep(SETTLE_MS);
    const before = await timerRuns();
    assert.ok(before > 0, 'The count must see our timers.');
    await sleep(IDLE_MS);
    const value = (await timerRuns()) - before;
    reportValue({
      name: 'An idle window: runs of our timers in 15 s',
      value,
      unit: 'runs',
      limit: 0,
    });
  } finally {
    await editor.stop();
  }
}

/**
 * By the editor's own marks, the time during which any such extension was loading or activating,
 * less the time in between at which it was loading the code of another.
 */
function timeSpent(marks, idPrefix) {
  let [open, others, since, total] = [0, 0, 0, 0];
  for (const { name, startTime } of marks) {
    const [, edge, step, id] =
      /(will|did)(LoadExtensionCode|ActivateExtension)\/(.+)/.exec(name) ?? [];
    if (open > 0 && others === 0) total += startTime - since;
    since = startTime;
    const change = edge === 'will' ? 1 : -1;
    if (id?.startsWith(idPrefix)) open += change;
    else if (step === 'LoadExtensionCode') others += change;
  }
  return total;
}
