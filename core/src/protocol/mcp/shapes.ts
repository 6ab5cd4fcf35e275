// Checks against the protocol's own schemas, which clients apply to all that we send.
import {
  CallToolResultSchema,
  CompleteRequestParamsSchema,
  CompleteResultSchema,
  GetPromptRequestParamsSchema,
  GetPromptResultSchema,
  ListPromptsResultSchema,
  ListResourcesResultSchema,
  ListResourceTemplatesResultSchema,
  PromptSchema,
  ReadResourceRequestParamsSchema,
  ReadResourceResultSchema,
  ResourceSchema,
  ResourceTemplateSchema,
  ToolSchema,
} from '@modelcontextprotocol/sdk/types.js';
import type { List } from '../service';

interface Checked {
  error?: { issues: readonly { path: readonly PropertyKey[]; message: string }[] };
}

type Schemas = Partial<Record<string, { safeParse(value: unknown): Checked }>>;

const ITEMS = {
  resources: ResourceSchema,
  resourceTemplates: ResourceTemplateSchema,
  prompts: PromptSchema,
};
const PARAMS: Schemas = {
  'resources/read': ReadResourceRequestParamsSchema,
  'prompts/get': GetPromptRequestParamsSchema,
  'completion/complete': CompleteRequestParamsSchema,
};
const RESULTS: Schemas = {
  'resources/list': ListResourcesResultSchema,
  'resources/templates/list': ListResourceTemplatesResultSchema,
  'resources/read': ReadResourceResultSchema,
  'prompts/list': ListPromptsResultSchema,
  'prompts/get': GetPromptResultSchema,
  'completion/complete': CompleteResultSchema,
};

export function itemProblem(field: List['field'], item: unknown): string | undefined {
  return describe(ITEMS[field].safeParse(item));
}

export function methodParamsProblem(method: string, params: unknown): string | undefined {
  return describe(PARAMS[method]?.safeParse(params) ?? {});
}

export function methodResultProblem(method: string, result: unknown): string | undefined {
  return describe(RESULTS[method]?.safeParse(result) ?? {});
}

export function listingProblem(listing: unknown): string | undefined {
  return describe(ToolSchema.safeParse(listing));
}

export function resultProblem(result: unknown): string | undefined {
  const problem = describe(CallToolResultSchema.safeParse(result));
  if (problem) return problem;
  // The schema would take any object for an empty result.
  const { content, structuredContent } = result as Record<string, unknown>;
  return content || structuredContent ? undefined : 'content: expected an array';
}

function describe({ error }: Checked): string | undefined {
  const issue = error?.issues[0];
  return issue && [issue.path.join('.'), issue.message].filter(Boolean).join(': ');
}
