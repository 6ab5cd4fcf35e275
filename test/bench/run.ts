// npm run bench -- [names] [--json FILE] [--docs]. Each <name>.bench.ts exports one async function.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { rows } from './measure';
import { writeTables } from './tables';

async function main() {
  const { values, positionals } = parseArgs({
    options: {
      json: { type: 'string' },
      docs: { type: 'boolean' },
      // These are the oracle's.
      project: { type: 'string' },
      seed: { type: 'string' },
      edits: { type: 'string' },
      only: { type: 'string' },
      via: { type: 'string' },
      cold: { type: 'boolean' },
      worktree: { type: 'boolean' },
      inside: { type: 'boolean' },
      cached: { type: 'boolean' },
      verbose: { type: 'boolean' },
    },
    allowPositionals: true,
  });
  const all = fs
    .readdirSync(__dirname)
    .flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);
  const unknown = positionals.filter((name) => !all.includes(name));
  if (unknown.length > 0)
    throw new Error(`No benchmark ${unknown}. Choose from: ${all.join(', ')}.`);
  if (values.docs && positionals.length > 0) throw new Error('--docs needs every benchmark.');

  const hardware = `${os.availableParallelism()} x ${os.cpus()[0].model}, ${os.type()}`;
  console.log(hardware);
  for (const name of positionals.length > 0 ? positionals : all) {
    await require(path.join(__dirname, `${name}.bench.ts`)).default(values);
    for (const row of rows) row.benchmark ??= name;
  }
  const judged = rows.filter(({ met }) => met !== undefined);
  console.log(`${judged.filter(({ met }) => met).length} of ${judged.length} targets met`);
  if (values.json) fs.writeFileSync(values.json, JSON.stringify({ hardware, rows }, null, 2));
  if (values.docs) await writeTables(rows);
}

main().then(
  () => process.exit(0),
  (error) => {
    console.error(error);
    process.exit(1);
  },
);
