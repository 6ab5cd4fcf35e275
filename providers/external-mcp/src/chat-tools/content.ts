import type { Content } from '@vscode-mcp/api';
import { isObject, marker } from '@vscode-mcp/base';

/** One part of a chat tool's result: text, data, or a tree of prompt elements. */
export function contentOf(part: unknown): Content {
  const { value, data, mimeType } = isObject(part) ? part : ({} as Record<string, unknown>);
  if (typeof value === 'string') return { type: 'text', text: value };
  if (data instanceof Uint8Array && typeof mimeType === 'string') {
    const bytes = Buffer.from(data);
    const [kind] = mimeType.split('/');
    if (kind === 'image' || kind === 'audio')
      return { type: kind, mimeType, data: bytes.toString('base64') };
    if (kind === 'text' || mimeType.endsWith('json'))
      return { type: 'text', text: bytes.toString() };
  }
  const text = textsIn(value).join('');
  return {
    type: 'text',
    text: text || marker('incomplete', 'a part of the result has no form outside the chat'),
  };
}

function textsIn(node: unknown): string[] {
  if (!isObject(node)) return [];
  if (typeof node.text === 'string') return [node.lineBreakBefore ? `\n${node.text}` : node.text];
  return [node.node, node.children].flat().flatMap(textsIn);
}
