/**
 * The line that an answer carries when it may be wrong. Agents look for its first words.
 * @param reason Why, and what to do about it.
 */
export function marker(
  kind: 'not analysed' | 'may be stale' | 'incomplete',
  reason: string,
): string {
  return `[${kind}: ${reason}]`;
}
