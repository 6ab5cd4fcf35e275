import type { CallContext } from '@vscode-mcp/api';
import { Needed, type PlannedCall } from '@vscode-mcp/base';
import type { Proposal } from './reviews';

export class ProposalInput {
  @Needed('non-empty string', 'Absolute or workspace-relative. The file need not exist.')
  filePath!: string;

  @Needed('string', 'The whole proposed content, up to 10 MB.')
  newContent!: string;
}

export function planProposal(
  { filePath, newContent: content }: ProposalInput,
  context: CallContext,
  editable: boolean,
): PlannedCall<Proposal> {
  const file = context.resolvePath(filePath);
  const displayPath = context.displayPath(file);
  return {
    summary: `Propose a change to ${displayPath}`,
    // The client writes the edited content to the file, so it must never be cut.
    maxOutputBytes: Number.MAX_SAFE_INTEGER,
    plan: { client: context.client, file, displayPath, content, editable },
  };
}
