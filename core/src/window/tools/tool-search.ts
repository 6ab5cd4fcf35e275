import type { ToolListing } from '../../protocol/service';

const MAX_TERMS = 32;
const MAX_PROSE_LENGTH = 2000;

/** The tools that match any word of the query, best first: by name, then by description. */
export function rankTools(tools: readonly ToolListing[], query: string): ToolListing[] {
  const terms = wordsOf(query).slice(0, MAX_TERMS);
  if (terms.length === 0) return query.trim() === '' ? [...tools] : [];

  const rows = tools.map((tool) => {
    const name = wordsOf(tool.name);
    const prose = wordsOf(`${tool.title ?? ''} ${tool.description}`.slice(0, MAX_PROSE_LENGTH));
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

/** Distinct stems. `GitHub` gives `github`, `git` and `hub`. */
function wordsOf(text: string): string[] {
  const split = text.replace(/([a-z])([A-Z])/g, '$1 $2');
  const both = split === text ? text : `${text} ${split}`;
  const words = new Set(both.toLowerCase().match(/[\p{L}\p{N}]+/gu));
  return [...new Set([...words].map(stem))];
}

/** Enough English to join `query` with `queries`, and `create` with `creating`. */
function stem(word: string): string {
  return word.replace(/(?<=[a-z]{3})(ies|ied|ing|es|ed|(?<!s)s|e|y)$/, '');
}

/** A part of a word counts half. Some scripts put no spaces between short words. */
function strength(words: readonly string[], term: string): number {
  if (words.includes(term)) return 1;
  const isTelling = Buffer.byteLength(term) >= 3;
  const overlaps = (word: string): boolean =>
    (isTelling && word.includes(term)) || (word.length >= 4 && term.startsWith(word));
  return words.some(overlaps) ? 0.5 : 0;
}
