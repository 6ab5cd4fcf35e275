import type { Content } from '@vscode-mcp/api';
import { cutOutput } from '@vscode-mcp/base';

/** Lets a tool that has cut its own output to the cap add status lines. */
export const STATUS_ALLOWANCE_BYTES = 1024;

/** Keeps the first and the last half of the budget, across however many text blocks. */
export function capText(
  content: readonly Content[],
  maxBytes: number,
  advice: string,
): readonly Content[] {
  const texts = content.filter((block) => block.type === 'text');
  const size = texts.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
  if (size <= maxBytes + STATUS_ALLOWANCE_BYTES) return content;

  const text = cutOutput(texts.map((block) => block.text).join('\n'), maxBytes, advice);
  return content.flatMap((block): Content[] => {
    if (block.type !== 'text') return [block];
    return block === texts[0] ? [{ ...block, text }] : [];
  });
}
