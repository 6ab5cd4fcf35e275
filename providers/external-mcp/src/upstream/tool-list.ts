import { ToolAnnotationsSchema } from '@modelcontextprotocol/sdk/types.js';
import type { ObjectSchema, Tool } from '@vscode-mcp/api';
import { isObject } from '@vscode-mcp/kit';
import { mapValues, type JsonObject } from '../json';

export const MAX_TOOLS = 2000;

/** A tool as its server describes it, under the server's own name for it. */
export type UpstreamTool = Pick<
  Tool,
  'name' | 'title' | 'description' | 'inputSchema' | 'outputSchema' | 'annotations'
>;

type Warn = (message: string) => void;

/** Every page's items, unchecked. */
export async function readPages(
  readPage: (cursor: string | undefined) => Promise<JsonObject>,
  warn: Warn,
): Promise<unknown[]> {
  let items: unknown[] = [];
  const cursors = new Set<string>();
  for (let cursor: string | undefined; ;) {
    const { tools, nextCursor } = await readPage(cursor);
    if (Array.isArray(tools)) items = items.concat(tools);
    else warn('A page of its tool list has no "tools" array.');

    cursor = typeof nextCursor === 'string' ? nextCursor : '';
    if (items.length > MAX_TOOLS || cursors.size >= MAX_TOOLS) {
      warn(`Its tool list is too long. Only the first ${MAX_TOOLS} tools and pages are read.`);
      return items.slice(0, MAX_TOOLS);
    }
    if (cursors.has(cursor)) warn('Its tool list repeats a cursor, so it may be incomplete.');
    if (!cursor || cursors.has(cursor)) return items;
    cursors.add(cursor);
  }
}

/**
 * The tools that can be offered. A client built on the SDK refuses a whole list for one odd
 * field, so such a field is mended or left out here.
 */
export function checkTools(items: readonly unknown[], warn: Warn): UpstreamTool[] {
  const tools = new Map<string, UpstreamTool>();
  for (const [index, item] of items.entries()) {
    const { name, title, description, annotations, ...schemas } = isObject(item)
      ? item
      : ({} as JsonObject);
    if (typeof name !== 'string' || name === '') {
      warn(`Item ${index + 1} of its tool list is left out: it has no name.`);
      continue;
    }
    const inputSchema = toObjectSchema(schemas.inputSchema);
    if (!inputSchema) warn(`Its tool "${name}" is left out: its inputSchema is not of an object.`);
    if (!inputSchema || tools.has(name)) continue;

    const outputSchema = toObjectSchema(schemas.outputSchema);
    tools.set(name, {
      name,
      description: typeof description === 'string' ? description : '',
      inputSchema,
      ...(typeof title === 'string' && { title }),
      ...(outputSchema && { outputSchema }),
      ...(isObject(annotations) && { annotations: wellTyped(annotations) }),
    });
  }
  return [...tools.values()];
}

function toObjectSchema(schema: unknown): ObjectSchema | undefined {
  if (!isObject(schema) || ![schema.type ?? 'object'].flat().includes('object')) return undefined;
  const { properties, required, ...rest } = schema;
  const toObject = (value: unknown): object =>
    isObject(value) ? value : value === false ? { not: {} } : {};
  return {
    ...rest,
    type: 'object',
    ...(isObject(properties) && { properties: mapValues(properties, toObject) }),
    ...(Array.isArray(required) && { required: required.filter((key) => typeof key === 'string') }),
  };
}

function wellTyped(annotations: JsonObject): JsonObject {
  const issues = ToolAnnotationsSchema.safeParse(annotations).error?.issues ?? [];
  return Object.fromEntries(
    Object.entries(annotations).filter(([key]) => !issues.some(({ path }) => path[0] === key)),
  );
}
