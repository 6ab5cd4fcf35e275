// npm run fuzz -- [names] [--minutes 10] [--seed N]. Each parser gets a process, all at once.
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { PARSERS } from './parsers';

/** A process that is this late is caught in one case. */
const GRACE_MS = 180_000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    minutes: { type: 'string', default: '10' },
    seed: { type: 'string', default: String(Date.now() % 1_000_000) },
  },
});
const ms = Number(values.minutes) * 60_000;
assert.ok(
  ms > 0 && /^\d+$/.test(values.seed),
  'Give --minutes a positive number and --seed a whole one.',
);
for (const name of positionals)
  assert.ok(PARSERS.includes(name), `There is no "${name}". Choose from: ${PARSERS.join(', ')}.`);

async function fuzz(parser) {
  const child = fork(path.join(__dirname, 'worker.ts'), [parser, values.seed, String(ms)], {
    timeout: ms + GRACE_MS,
  });
  let latest = { cases: 0, trying: '' };
  child.on('message', (message: typeof latest) => (latest = message));
  const [code] = await once(child, 'close');
  const outcome = code === null ? `STUCK in ${latest.trying}` : code ? 'FAILED' : 'ok';
  console.log(`${parser.padEnd(18)}${String(latest.cases).padStart(10)} cases  ${outcome}`);
  if (code !== 0) process.exitCode = 1;
}

console.log(`Seed ${values.seed}, for ${values.minutes} min.`);
for (const parser of positionals.length > 0 ? positionals : PARSERS) void fuzz(parser);
