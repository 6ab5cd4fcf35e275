import { Optional } from '@vscode-mcp/base';

export const DEFAULT_TIMEOUT_MS = 30_000;

export class SessionInput {
  @Optional('string', 'Id or name. Default: yours.')
  debug_session?: string;
}

export class ThreadInput extends SessionInput {
  @Optional('integer')
  thread_id?: number;

  @Optional('integer', "From debug_state. Default: the stop's.")
  frame_id?: number;
}
