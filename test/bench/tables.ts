import fs from 'node:fs';
import path from 'node:path';
import { formatPage, table } from '../reference/pages';
import { root } from '../rig/support';
import { LONGEST_HOLD_MS } from './measure';

const figure = (value) =>
  value.toLocaleString(
    'en',
    value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );
const times = ({ median, p95 }) => `${figure(median)} (${figure(p95)})`;
const judged = (text, isMissed) => (isMissed ? `${text} **missed**` : text);

/** Puts a run's figures in place of the two tables of the performance page. */
export async function writeTables(rows) {
  const ratios = rows
    .filter((row) => 'ratio' in row)
    .map(({ benchmark, name, ours, baseline, ratio, target, holdMs }) => [
      `\`${benchmark}\``,
      name,
      times(ours),
      times(baseline),
      judged(ratio.toFixed(2), ratio > target),
      target,
      judged(holdMs?.toFixed(0) ?? '', holdMs > LONGEST_HOLD_MS),
    ]);
  const values = rows
    .filter((row) => 'value' in row)
    .map(({ benchmark, name, value, unit, limit, met }) => [
      `\`${benchmark}\``,
      name,
      judged(`${figure(value)} ${unit}`, met === false),
      limit === undefined ? 'none' : `${figure(limit)} ${unit}`,
    ]);
  const tables = [
    table(['Benchmark', 'Work', 'Ours', 'Baseline', 'Ratio', 'Target', 'Hold'], ratios),
    table(['Benchmark', 'Figure', 'Measured', 'Limit'], values),
  ];
  const file = path.join(root, 'docs/performance.md');
  const page = fs.readFileSync(file, 'utf8').replace(/(^\|.*\n)+/gm, () => `${tables.shift()}\n`);
  fs.writeFileSync(file, await formatPage(file, page));
}
