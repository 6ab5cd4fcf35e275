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

/** The oracle has a table of its own, with a row for each project. */
export function oracleTable(projects) {
  const head = [
    'Project',
    'Files',
    'Judge',
    'Edits',
    'Breaks',
    'Caught',
    'Missed',
    'False alarms',
    'Markers',
    'Ours',
    'Whole turn',
    'Checker',
    'Ratio',
    'Target',
  ];
  const lines = projects.map((it) => [
    `${it.name} (${it.language})`,
    it.files,
    `\`${it.checker}\``,
    ...[it.edits, it.breaks, it.caught, it.missed, it.falseAlarms, it.markers],
    ...[it.ms, it.turnMs, it.checkerMs].map(figure),
    judged((it.ms / it.checkerMs).toFixed(2), it.ms / it.checkerMs > it.target),
    it.target,
  ]);
  return table(head, lines);
}

/** Puts a run's figures in place of the three tables of the performance page. */
export async function writeTables(all) {
  const rows = all.filter(({ benchmark }) => benchmark !== 'oracle');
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
    oracleTable(all.flatMap(({ project }) => project ?? [])),
    table(['Benchmark', 'Work', 'Ours', 'Baseline', 'Ratio', 'Target', 'Hold'], ratios),
    table(['Benchmark', 'Figure', 'Measured', 'Limit'], values),
  ];
  const file = path.join(root, 'docs/performance.md');
  const page = fs.readFileSync(file, 'utf8').replace(/(^\|.*\n)+/gm, () => `${tables.shift()}\n`);
  fs.writeFileSync(file, await formatPage(file, page));
}
