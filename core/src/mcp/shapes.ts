// Checks against the protocol's own schemas, which clients apply to all that we send.
import { CallToolResultSchema, ToolSchema } from '@modelcontextprotocol/sdk/types.js';

interface Checked {
  error?: { issues: readonly { path: readonly PropertyKey[]; message: string }[] };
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
