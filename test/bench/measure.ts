export const LONGEST_HOLD_MS = 50;
/** It happens once. */
export const START_HOLD_MS = 250;

export const rows = [];

export function percentile(samples, fraction) {
  const sorted = [...samples].sort((a, b) => a - b);
  return sorted[Math.min(Math.floor(sorted.length * fraction), sorted.length - 1)];
}

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs `work`, and gives the longest that our code held the window's event loop meanwhile. */
export async function ourLongestHold(window, work) {
  await window.run(async (_vscode, _, { require, state }) => {
    state.stopProfile = await require('../../loop-probes').profileHolds();
  });
  await work();
  return window.run((_vscode, _, { state }) => state.stopProfile());
}

/**
 * Interleaves our work with its baseline, swapping which goes first, and reports the ratio of
 * the medians. With `selfTimed`, each function returns its own milliseconds. With a `window`,
 * our work then runs a quarter as often again, under the profiler.
 */
export async function compare({
  name,
  target,
  ours,
  baseline,
  rounds = 200,
  warmup = 20,
  selfTimed = false,
  window = undefined,
}) {
  const sides = [ours, baseline].map((work) => ({ work, samples: [] }));
  for (let round = -warmup; round < rounds; round++) {
    for (const { work, samples } of round % 2 === 0 ? sides : [...sides].reverse()) {
      const ms = await (selfTimed ? work() : timed(work));
      if (round >= 0) samples.push(ms);
    }
  }
  const again = async () => {
    for (let round = 0; round < rounds / 4; round++) await ours();
  };
  const holdMs = window && (await ourLongestHold(window, again));
  reportRatio({ name, target, ours: sides[0].samples, baseline: sides[1].samples, holdMs });
}

/** For samples, in milliseconds, that `compare` cannot take itself. */
export function reportRatio({ name, target, ours, baseline, holdMs = undefined }) {
  const summary = (samples) => ({
    median: percentile(samples, 0.5),
    p95: percentile(samples, 0.95),
  });
  const row = { name, ours: summary(ours), baseline: summary(baseline) };
  const ratio = row.ours.median / row.baseline.median;
  const show = ({ median, p95 }) => `${median.toFixed(2)} ms (p95 ${p95.toFixed(2)})`;
  const hold = holdMs === undefined ? '' : `, held ${holdMs.toFixed(0)} ms`;
  add(
    { ...row, ratio, target, holdMs, met: ratio <= target && !(holdMs > LONGEST_HOLD_MS) },
    `${show(row.ours)} against ${show(row.baseline)}: ${ratio.toFixed(2)}x, target ${target}x${hold}`,
  );
}

/** For one long step, which a busy moment can double: the median of several runs' longest holds. */
export function reportHolds(name, samples, { hasLimit = true, limit = LONGEST_HOLD_MS } = {}) {
  const value = percentile(samples, 0.5);
  reportValue({
    name: `${name}: longest hold by our code`,
    value,
    unit: 'ms',
    limit: hasLimit ? limit : undefined,
  });
}

/** For a figure with a limit of its own, such as added memory, or with none. */
export function reportValue({ name, value, unit, limit = undefined }) {
  add(
    { name, value, unit, limit, met: limit === undefined ? undefined : value <= limit },
    `${value.toFixed(1)} ${unit}${limit === undefined ? '' : `, limit ${limit} ${unit}`}`,
  );
}

function add(row, figures) {
  rows.push(row);
  console.log(
    `${{ true: 'met   ', false: 'MISSED' }[row.met] ?? '      '} ${row.name}: ${figures}`,
  );
}
