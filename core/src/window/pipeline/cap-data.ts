// The cap on the parts of a result that are not plain text, but which a client may give its model.
import type { Content, ToolResult } from '@vscode-mcp/api';
import { cutOutput, isObject, marker } from '@vscode-mcp/base';

/** A shorter string is more likely a name or a number than a document. */
const MIN_CUT_BYTES = 200;

interface Cap {
  readonly maxBytes: number;
  /** What is over the cap by no more than this is left whole. */
  readonly slackBytes: number;
  readonly advice: string;
}

/** Embedded resources share the cap. Text loses its middle, and a blob gives way to a note. */
export function capResources(content: readonly Content[], cap: Cap): readonly Content[] {
  const resources = content.flatMap(resourceOf);
  const sizes = resources.map(({ text, blob }) => Buffer.byteLength(text ?? blob ?? ''));
  if (sum(sizes) <= cap.maxBytes + cap.slackBytes) return content;

  const share = fairShare(sizes, cap.maxBytes);
  return content.map((block) => {
    const [resource] = resourceOf(block);
    if (resource?.text !== undefined)
      return {
        ...block,
        resource: { ...resource, text: cutOutput(resource.text, share, cap.advice) },
      };
    if (!resource?.blob || resource.blob.length <= share) return block;
    const text = marker(
      'incomplete',
      `the resource ${resource.uri} was left out, since its ${resource.blob.length} bytes are over the cap of ${cap.maxBytes}. ${cap.advice}`,
    );
    return { type: 'text', text };
  });
}

/**
 * Its long strings lose their middles, so that it keeps its shape. Where that is not enough it is
 * left out: a shortened list would pass for a whole one.
 * @param isRequired The tool has an output schema, so a client takes no success without it.
 */
export function capStructured(result: ToolResult, cap: Cap, isRequired: boolean): ToolResult {
  const { structuredContent, ...rest } = result;
  if (structuredContent === undefined) return result;
  const limit = cap.maxBytes + cap.slackBytes;
  const sizes: number[] = [];
  const json = JSON.stringify(structuredContent, (_key, value: unknown) => {
    if (typeof value === 'string') sizes.push(Buffer.byteLength(JSON.stringify(value)));
    return value;
  });
  const size = Buffer.byteLength(json);
  if (size <= limit) return result;

  const withNote = (what: string, shown = ''): Content[] => [
    ...result.content,
    {
      type: 'text',
      text:
        shown +
        marker(
          'incomplete',
          `the structured result has ${size} bytes, over the cap of ${cap.maxBytes}, so ${what}. ${cap.advice}`,
        ),
    },
  ];
  // Escapes and the marks of the cuts take room too.
  const room = cap.maxBytes - (size - sum(sizes));
  for (let share = fairShare(sizes, room); share >= MIN_CUT_BYTES; share = Math.floor(share / 2)) {
    const shorter = JSON.stringify(structuredContent, (_key, value: unknown) =>
      typeof value === 'string' ? cutOutput(value, share, cap.advice) : value,
    );
    if (Buffer.byteLength(shorter) > limit) continue;
    const kept = JSON.parse(shorter) as ToolResult['structuredContent'];
    return { ...rest, content: withNote('its long texts were cut'), structuredContent: kept };
  }
  const hasText = result.content.some(({ type }) => type === 'text');
  const shown = hasText ? '' : `${cutOutput(json, cap.maxBytes, cap.advice)}\n`;
  const content = withNote('it was left out. The tool did run', shown);
  return { ...rest, content, ...(isRequired && { isError: true }) };
}

function resourceOf(block: Content): { uri: string; text?: string; blob?: string }[] {
  return block.type === 'resource' && isObject(block.resource) ? [block.resource as never] : [];
}

/** The most that any one may keep, if the small ones keep all. */
function fairShare(sizes: readonly number[], total: number): number {
  let left = total;
  for (const [at, size] of [...sizes].sort((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - at));
    if (size > share) return share;
    left -= size;
  }
  return total;
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}
