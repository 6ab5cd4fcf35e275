import type { ToolResult } from '@vscode-mcp/api';
import { isObject } from '@vscode-mcp/base';
import type { JsonObject } from './json';

/** A result without what only its revision, or its way to us, gave it. */
export function ownResult({
  resultType,
  ttlMs,
  cacheScope,
  _meta,
  ...rest
}: JsonObject): JsonObject {
  const { 'io.modelcontextprotocol/serverInfo': _, ...meta } = isObject(_meta)
    ? _meta
    : ({} as JsonObject);
  return Object.keys(meta).length > 0 ? { ...rest, _meta: meta } : rest;
}

/** In a form that every revision takes: only the latest allows data that is not an object. */
export function toToolResult({ structuredContent: data, ...result }: JsonObject): ToolResult {
  const content = (result.content ?? []) as ToolResult['content'];
  if (isObject(data)) return { ...result, content, structuredContent: data };
  const isOnlyData = data != null && content.length === 0;
  return {
    ...result,
    content: isOnlyData ? [{ type: 'text', text: JSON.stringify(data) }] : content,
  };
}
