import type { ToolListing } from '../service';

/** The tools that match any word of the query, best first: by name, then by description. */
export function rankTools(tools: readonly ToolListing[], query: string): ToolListing[] {
  const terms = [...new Set(wordsOf(query))];
  if (terms.length === 0) return query.trim() === '' ? [...tools] : [];

  const rows = tools.map((tool) => {
    const name = wordsOf(tool.name);
    const prose = wordsOf(`${tool.title ?? ''} ${tool.description}`);
    return {
      tool,
      name,
      hits: terms.map((term) => 3 * strength(name, term) + strength(prose, term)),
    };
  });
  // A word that nearly every tool has says little.
  const rarity = terms.map((_, at) =>
    Math.log(1 + rows.length / (rows.filter(({ hits }) => hits[at]).length || 1)),
  );
  const exactName = query.trim().toLowerCase();
  return rows
    .map(({ tool, name, hits }) => {
      const score = hits.reduce((sum, hit, at) => sum + hit * rarity[at]!, 0);
      return {
        tool,
        length: name.length,
        score: tool.name.toLowerCase() === exactName ? Infinity : score,
      };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || a.length - b.length)
    .map(({ tool }) => tool);
}

function wordsOf(text: string): string[] {
  return (
    text
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

/** A shared stem counts half: `issue` finds `issues`, and `files` finds `file`. */
function strength(words: readonly string[], term: string): number {
  if (words.includes(term)) return 1;
  const sharesStem = (word: string): boolean =>
    (term.length >= 3 && word.includes(term)) || (word.length >= 4 && term.startsWith(word));
  return words.some(sharesStem) ? 0.5 : 0;
}
