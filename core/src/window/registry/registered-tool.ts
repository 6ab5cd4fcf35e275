import type { ObjectSchema, Tool } from '@vscode-mcp/api';
import { messageOf } from '@vscode-mcp/base';
import { listingProblem } from '../../protocol/mcp/shapes';
import { compileSchema, schemaProblem } from './json-schema';
import type { CatalogEntry, ToolListing } from '../../protocol/service';

/** A provider's tool, checked. */
export interface RegisteredTool extends CatalogEntry {
  readonly tool: Tool;
  /** A copy of the tool's schema, without the `session_id` that the listing adds. */
  readonly inputSchema: ObjectSchema;
  readonly owner: ToolOwner;
}

export interface ToolOwner {
  readonly id: string;
  /** Aborts when the provider goes. */
  readonly lifetime: AbortSignal;
  warn(message: string): void;
}

export const EFFECTS: readonly unknown[] = ['read', 'show', 'write', 'execute'];

/** Every tool has it, so it is described once, by the tool that lists the windows. */
const SESSION_ID = { type: 'string' };

/** @throws If the tool is malformed, saying why. */
export function checkTool(tool: Tool, owner: ToolOwner): RegisteredTool {
  if (typeof tool?.name !== 'string' || !/^[\w-]{1,64}$/.test(tool.name)) {
    throw new Error('its name must be 1 to 64 of A-Z, a-z, 0-9, _ and -');
  }
  if (typeof tool.description !== 'string') throw new Error('its description must be a string');
  if (!EFFECTS.includes(tool.effect)) throw new Error(`its effect must be one of ${EFFECTS}`);
  if (typeof tool.run !== 'function') throw new Error('its run must be a function');

  // The copy proves that the listing can be sent, and is safe from later changes.
  const { name, title, description, inputSchema, outputSchema, annotations } = tool;
  const copy = JSON.parse(
    JSON.stringify({ name, title, description, inputSchema, outputSchema, annotations }),
  ) as ToolListing;
  const problem =
    listingProblem(copy) ?? (tool.passthrough ? undefined : schemaProblem(copy.inputSchema));
  if (problem) throw new Error(problem);

  const ownsSessionId = Object.hasOwn(copy.inputSchema.properties ?? {}, 'session_id');
  const properties = { ...copy.inputSchema.properties, session_id: SESSION_ID };
  const readOnlyHint = tool.effect === 'read' || tool.effect === 'show';
  const listing: ToolListing = {
    ...copy,
    inputSchema: ownsSessionId ? copy.inputSchema : { ...copy.inputSchema, properties },
    outputSchema: usableOutputSchema(copy, owner),
    annotations: tool.passthrough ? copy.annotations : { ...copy.annotations, readOnlyHint },
    ...(tool.alwaysLoad === true && { _meta: { 'anthropic/alwaysLoad': true } }),
  };
  const listed = tool.listed !== false && !tool.internal;
  return { tool, owner, listing, listed, ownsSessionId, inputSchema: copy.inputSchema };
}

/** The SDK's client compiles each output schema in a list, and one failure loses it every tool. */
function usableOutputSchema(listing: ToolListing, owner: ToolOwner): ObjectSchema | undefined {
  if (!listing.outputSchema) return undefined;
  try {
    // It also checks results with the first schema that it has seen under this `$id`.
    const { $id, ...anonymous } = listing.outputSchema;
    const schema = anonymous as ObjectSchema;
    compileSchema(schema, 'draft-07');
    return schema;
  } catch (error) {
    owner.warn(`Listing "${listing.name}" without its output schema: ${messageOf(error)}`);
    return undefined;
  }
}
