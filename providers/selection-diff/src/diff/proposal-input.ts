import type { Call } from '@vscode-mcp/api';
import { Describe } from '@vscode-mcp/kit';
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

export function proposalOf(input: ProposalInput, call: Call, editable: boolean): Proposal {
  const file = call.resolvePath(input.filePath);
  const displayPath = call.displayPath(file);
  return { client: call.client, file, displayPath, content: input.newContent, editable };
}
