const MAX_SUGGESTIONS = 5;
const MAX_COMPARED_LENGTH = 200;
const MIN_LIKENESS = 0.4;

/** The names most like `wanted`, by the pairs of letters that they share. */
export function nearNames(wanted: string, names: readonly string[]): string[] {
  const lower = wanted.slice(0, MAX_COMPARED_LENGTH).toLowerCase();
  const target = pairsOf(lower);
  return [...new Set(names)]
    .map((name) => {
      const pairs = pairsOf(name.toLowerCase());
      const shared = [...pairs].filter((pair) => target.has(pair)).length;
      const bonus = name.toLowerCase().includes(lower) ? MIN_LIKENESS : 0;
      return { name, likeness: (2 * shared) / (pairs.size + target.size) + bonus };
    })
    .filter(({ likeness }) => likeness >= MIN_LIKENESS)
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, MAX_SUGGESTIONS)
    .map(({ name }) => name);
}

function pairsOf(text: string): Set<string> {
  const pairs = new Set<string>();
  for (let index = 1; index < text.length; index++) pairs.add(text.slice(index - 1, index + 1));
  return pairs;
}
