import { LINE_BREAK } from '../text/positions';

export type Indentation = { tabSize: number; insertSpaces: boolean };

const MAX_SAMPLED_LINES = 10_000;
const LIKELY_WIDTHS = [2, 4, 8, 3, 6];

/** The indentation that a text mostly uses, and the configured one where it shows none. */
export function indentationOf(text: string, configured: Indentation): Indentation {
  const steps = new Map<number, number>();
  let tabsAhead = 0;
  let previous = 0;
  for (const line of text.split(LINE_BREAK, MAX_SAMPLED_LINES)) {
    const width = line.search(/\S/);
    // The stars of a block comment are aligned, not indented.
    if (width < 0 || line[width] === '*') continue;
    if (line.startsWith('\t')) {
      tabsAhead++;
      continue;
    }
    if (width > 1) tabsAhead--;
    const step = Math.abs(width - previous);
    steps.set(step, (steps.get(step) ?? 0) + 1);
    previous = width;
  }
  if (tabsAhead === 0) return configured;
  if (tabsAhead > 0) return { ...configured, insertSpaces: false };
  const [tabSize = configured.tabSize] = [configured.tabSize, ...LIKELY_WIDTHS].sort(
    (a, b) => (steps.get(b) ?? 0) - (steps.get(a) ?? 0),
  );
  return { tabSize, insertSpaces: true };
}
