import { Describe } from '@vscode-mcp/base';
import { IsInt, IsOptional, IsString } from 'class-validator';

export const DEFAULT_TIMEOUT_MS = 30_000;

export class SessionInput {
  @Describe('Id or name. Default: your own.')
  @IsOptional()
  @IsString()
  debug_session?: string;
}

export class ThreadInput extends SessionInput {
  @IsOptional()
  @IsInt()
  thread_id?: number;

  @Describe("From debug_state's stack. Default: that of the stop.")
  @IsOptional()
  @IsInt()
  frame_id?: number;
}
