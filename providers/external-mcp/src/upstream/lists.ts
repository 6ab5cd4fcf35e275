import { ToolAnnotationsSchema } from '@modelcontextprotocol/core';
import type { ObjectSchema, Tool } from '@vscode-mcp/api';
import { isObject } from '@vscode-mcp/base';
import { mapValues, type JsonObject } from '../json';

export const MAX_ITEMS = 2000;

/** A tool as its server describes it, under the server's own name for it. */
export type UpstreamTool = Pick<
  Tool,
  'name' | 'title' | 'description' | 'inputSchema' | 'outputSchema' | 'annotations'
>;

type Warn = (message: string) => void;

/** Every page's items, unchecked. */
export async function readPages(
  field: string,
  readPage: (cursor: string | undefined) => Promise<JsonObject>,
  warn: Warn,
): Promise<unknown[]> {
  let items: unknown[] = [];
  const cursors = new Set<string>();
  for (let cursor: string | undefined; ;) {
    const { [field]: page, nextCursor } = await readPage(cursor);
    if (Array.isArray(page)) items = items.concat(page);
    else warn(`A page of its list has no "${field}" array.`);

    cursor = typeof nextCursor === 'string' ? nextCursor : '';
    if (items.length > MAX_ITEMS || cursors.size >= MAX_ITEMS) {
      warn(
        `Its list of ${field} is too long. Only the first ${MAX_ITEMS} items and pages are read.`,
      );
      return items.slice(0, MAX_ITEMS);
    }
    if (cursors.has(cursor))
      warn(`Its list of ${field} repeats a cursor, so it may be incomplete.`);
    if (!cursor || cursors.has(cursor)) return items;
    cursors.add(cursor);
  }
}

/** The items that have this text member. The host checks the rest of each. */
export function named<T>(items: readonly unknown[], key: string): T[] {
  return items.filter((item) => isObject(item) && typeof item[key] === 'string') as T[];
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
