import { Optional } from '@vscode-mcp/base';

export const DEFAULT_TIMEOUT_MS = 30_000;

export class SessionInput {
  @Optional('string', 'Id or name. Default: your own.')
  debug_session?: string;
}

export class ThreadInput extends SessionInput {
  @Optional('integer')
  thread_id?: number;

  @Optional('integer', "From debug_state's stack. Default: that of the stop.")
  frame_id?: number;
}
