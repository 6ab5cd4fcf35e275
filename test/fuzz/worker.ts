// Tries one parser's properties in turn until the time is up. One that fails is printed and left.
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import { propertiesOf } from './parsers';

const CASES_PER_TURN = 200;
/** CPU time, so that a busy machine fails nothing. */
const RUNAWAY_MS = 1500;
const MAX_SHRINK_MS = 20_000;

const [parser, firstSeed, ms] = process.argv.slice(2);
let cases = 0;

/** The property, which also fails on a case that takes too long. */
function bounded(property: fc.IRawProperty<unknown[]>) {
  return Object.assign(Object.create(property), {
    isAsync: () => true,
    async run(input) {
      const start = process.cpuUsage();
      const failure = await property.run(input);
      const spent = process.cpuUsage(start).user / 1000;
      cases++;
      return failure ?? (spent > RUNAWAY_MS ? { error: new Error(`It took ${spent} ms.`) } : null);
    },
  });
}

async function fuzz() {
  const end = performance.now() + Number(ms);
  const left = new Map(propertiesOf(parser));
  assert.ok(left.size > 0);
  for (let seed = Number(firstSeed); left.size > 0 && performance.now() < end; seed++) {
    for (const [name, property] of left) {
      await new Promise((sent) => process.send({ cases, trying: `"${name}", seed ${seed}` }, sent));
      const { counterexample, errorInstance } = await fc.check(bounded(property), {
        seed,
        numRuns: CASES_PER_TURN,
        interruptAfterTimeLimit: MAX_SHRINK_MS,
      });
      if (!counterexample) continue;
      console.log(
        `\n${parser}, seed ${seed}: not true that it ${name}.\n${shown(counterexample)}\n` +
          `${String((errorInstance as Error)?.stack ?? 'It gave false.').slice(0, 1500)}\n`,
      );
      left.delete(name);
      process.exitCode = 1;
    }
  }
  process.send({ cases }, () => process.disconnect());
}

/** With each long repetition written as its count. */
function shown(input) {
  const text = inspect(input, { depth: 8, maxStringLength: null, breakLength: Infinity });
  return text.replace(
    /(.{1,80}?)\1{50,}/g,
    (all, unit) => `«${unit} × ${all.length / unit.length}»`,
  );
}

void fuzz();
