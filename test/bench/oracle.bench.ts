// The compiler is the judge: seeded edits in real projects, and what the hooks tell of them.
import { percentile, reportRatio, reportValue, rows } from './measure';
import { KINDS } from './oracle/edits';
import { PROJECTS } from './oracle/projects';
import { trial } from './oracle/trial';

const SHOWN = 5;

export default async function ({ project, seed = '1', edits = '12', via = 'edit', ...flags }) {
  const { only, cold, cached, verbose, worktree, inside } = flags;
  const names = project?.split(',') ?? Object.keys(PROJECTS);
  if (names.some((name) => !PROJECTS[name]))
    throw new Error(
      `--project takes some of these, with commas: ${Object.keys(PROJECTS).join(',')}.`,
    );
  if (!(Number(edits) >= 1))
    throw new Error(`--edits takes a number. ${KINDS.length} has each kind once.`);
  if (!['edit', 'shell'].includes(via)) throw new Error('--via takes edit or shell.');
  if (inside && !worktree) throw new Error('--inside needs --worktree.');
  const options = {
    worktree: worktree && (inside ? 'inside' : 'beside'),
    seed,
    via,
    isCold: cold,
    count: Number(edits),
    only: only?.split(',').map(Number),
    reuse: cached,
  };
  for (const name of names) {
    console.log(`\n${name}, seed ${seed}, against ${PROJECTS[name].checker.name}`);
    const results = [];
    for await (const result of trial(PROJECTS[name], options)) {
      results.push(result);
      print(result, verbose);
    }
    summarise(name, results);
  }
  const summaries = rows.flatMap((row) => row.project ?? []);
  console.table(summaries.map(({ language, checker, target, ...figures }) => figures));
  const total = (key) => summaries.reduce((sum, row) => sum + row[key], 0);
  reportValue({
    name: 'Breaks missed with no marker',
    value: total('missed'),
    unit: 'edits',
    limit: 0,
  });
  reportValue({ name: 'False alarms', value: total('falseAlarms'), unit: 'edits', limit: 0 });
  reportValue({
    name: 'Edits with a marker',
    value: (100 * total('markers')) / total('edits'),
    unit: '%',
    limit: 5,
  });
}

const isMissed = ({ untold, markers }) => untold.length > 0 && markers.length === 0;

function print(result, verbose) {
  const {
    number,
    edit,
    isBreak,
    isCaughtAtOnce,
    untold,
    falseAlarms,
    markers,
    ms,
    turnMs,
    checkerMs,
  } = result;
  const caught = isCaughtAtOnce ? 'caught' : 'caught later';
  const lost = isMissed(result) ? 'MISSED' : 'not caught';
  const outcome = untold.length > 0 ? lost : isBreak ? caught : 'no break';
  const times = `${ms.toFixed(0)} ms (turn ${turnMs.toFixed(0)}, checker ${checkerMs.toFixed(0)})`;
  console.log(
    `${String(number).padStart(3)} ${outcome.padEnd(12)} ${edit.kind}: ${edit.file} ${edit.name ?? ''}, ${times}`,
  );
  for (const [label, errors] of Object.entries({ untold, 'FALSE ALARM': falseAlarms })) {
    for (const { file, line, message } of errors.slice(0, SHOWN))
      console.log(`      ${label} ${file}:${line} ${message.split('\n')[0].slice(0, 160)}`);
    if (errors.length > SHOWN) console.log(`      and ${errors.length - SHOWN} more`);
  }
  for (const marker of new Set(markers)) console.log(`      ${marker}`);
  if (verbose) console.log(result.told.replace(/^/gm, '      | '));
}

function summarise(name, results) {
  const { language, checker, target } = PROJECTS[name];
  const count = (test) => results.filter(test).length;
  const [ours, baseline, turns] = ['ms', 'checkerMs', 'turnMs'].map((key) =>
    results.map((it) => it[key]),
  );
  reportRatio({
    name: `The first answer in ${name} (${language}), against \`${checker.name}\``,
    target,
    ours,
    baseline,
  });
  rows.at(-1).project = {
    name,
    language,
    checker: checker.name,
    target,
    files: results[0].files,
    edits: results.length,
    breaks: count((it) => it.isBreak),
    caught: count((it) => it.isBreak && it.untold.length === 0),
    atOnce: count((it) => it.isCaughtAtOnce),
    missed: count(isMissed),
    falseAlarms: count((it) => it.falseAlarms.length > 0),
    markers: count((it) => it.markers.length > 0),
    cut: count((it) => it.isCut),
    unjudged: count((it) => it.unjudged.length > 0),
    ms: Math.round(percentile(ours, 0.5)),
    turnMs: Math.round(percentile(turns, 0.5)),
    checkerMs: Math.round(percentile(baseline, 0.5)),
  };
}
