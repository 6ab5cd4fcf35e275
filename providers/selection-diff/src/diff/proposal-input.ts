import type { CallContext } from '@vscode-mcp/api';
import { Describe, type PlannedCall } from '@vscode-mcp/base';
import { IsNotEmpty, IsString } from 'class-validator';
import type { Proposal } from './reviews';

export class ProposalInput {
  @Describe('Absolute or workspace-relative. The file need not exist.')
  @IsString()
  @IsNotEmpty()
  filePath!: string;

  @Describe('The whole proposed content, up to 10 MB.')
  @IsString()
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
