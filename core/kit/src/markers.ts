// The line that an answer carries when it may be wrong. Agents and hooks look for these words.
const DOUBTS = ['not analysed', 'may be stale', 'incomplete'] as const;

export type Doubt = (typeof DOUBTS)[number];

/** @param reason Why, and what to do about it. */
export function marker(doubt: Doubt, reason: string): string {
  return `[${doubt}: ${reason}]`;
}

/** Nothing for a line that is no marker. */
export function readMarker(line: string): { doubt: Doubt; reason: string } | undefined {
  const doubt = DOUBTS.find((each) => line.startsWith(`[${each}: `));
  return doubt && { doubt, reason: line.slice(`[${doubt}: `.length).replace(/\]$/, '') };
}
