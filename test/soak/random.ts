import { createHash } from 'node:crypto';

/** The same choices for the same seed. What the machine does between them is not seeded. */
export function seededRandom(seed) {
  let count = 0;
  const below = (limit) =>
    createHash('sha256').update(`${seed} ${count++}`).digest().readUInt32BE() % limit;
  return { below, pick: (items) => items[below(items.length)] };
}
