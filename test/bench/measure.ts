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

/**
 * Interleaves our work with its baseline, swapping which goes first, and reports the ratio of
 * the medians. With `selfTimed`, each function returns its own milliseconds.
 */
export async function compare({
  name,
  target,
  ours,
  baseline,
  rounds = 200,
  warmup = 20,
  selfTimed = false,
}) {
  const sides = [ours, baseline].map((work) => ({ work, samples: [] }));
  for (let round = -warmup; round < rounds; round++) {
    for (const { work, samples } of round % 2 === 0 ? sides : [...sides].reverse()) {
      const ms = await (selfTimed ? work() : timed(work));
      if (round >= 0) samples.push(ms);
    }
  }
  reportRatio({ name, target, ours: sides[0].samples, baseline: sides[1].samples });
}

/** For samples, in milliseconds, that `compare` cannot take itself. */
export function reportRatio({ name, target, ours, baseline }) {
  const summary = (samples) => ({
    median: percentile(samples, 0.5),
    p95: percentile(samples, 0.95),
  });
  const row = { name, ours: summary(ours), baseline: summary(baseline) };
  const ratio = row.ours.median / row.baseline.median;
  const show = ({ median, p95 }) => `${median.toFixed(2)} ms (p95 ${p95.toFixed(2)})`;
  add(
    { ...row, ratio, target, met: ratio <= target },
    `${show(row.ours)} against ${show(row.baseline)}: ${ratio.toFixed(2)}x, target ${target}x`,
  );
}

/** For a figure with a limit of its own, such as added memory. */
export function reportValue({ name, value, unit, limit }) {
  add(
    { name, value, unit, limit, met: value <= limit },
    `${value.toFixed(1)} ${unit}, limit ${limit} ${unit}`,
  );
}

function add(row, figures) {
  rows.push(row);
  console.log(`${row.met ? 'met   ' : 'MISSED'} ${row.name}: ${figures}`);
}
