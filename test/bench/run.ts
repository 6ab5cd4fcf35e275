// npm run bench -- [names] [--json FILE]. Each <name>.bench.ts exports one async function.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { rows } from './measure';

async function main() {
  const { values, positionals } = parseArgs({
    options: { json: { type: 'string' } },
    allowPositionals: true,
  });
  const all = fs
    .readdirSync(__dirname)
    .flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);
  const unknown = positionals.filter((name) => !all.includes(name));
  if (unknown.length > 0)
    throw new Error(`No benchmark ${unknown}. Choose from: ${all.join(', ')}.`);

  const hardware = `${os.availableParallelism()} x ${os.cpus()[0].model}, ${os.type()}`;
  console.log(hardware);
  for (const name of positionals.length > 0 ? positionals : all) {
    await require(path.join(__dirname, `${name}.bench.ts`)).default();
  }
  console.log(`${rows.filter((row) => row.met).length} of ${rows.length} targets met`);
  if (values.json) fs.writeFileSync(values.json, JSON.stringify({ hardware, rows }, null, 2));
}

main().then(
  () => process.exit(0),
  (error) => {
    console.error(error);
    process.exit(1);
  },
);
