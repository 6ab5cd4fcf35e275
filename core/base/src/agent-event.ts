// What hooks tell the log of changes, and what the log asks of the check.

/** The internal tool of the `changes` provider. Its text is for the model, and empty if there is no news. */
export const AGENT_EVENT = 'agent_event';

export interface AgentEvent {
  /** Text in answer to `turn_ends` means that the agent should read it, and go on. */
  readonly moment: 'turn_begins' | 'tool_starts' | 'tool_ends' | 'turn_ends';
  /** Tells apart the agents of one client. */
  readonly session: string;
  readonly directory: string;
  readonly prompt?: string;
  /** As the client names it. */
  readonly tool?: string;
  /** The same at a tool's start and its end. */
  readonly call?: string;
  /** Absolute. An edit tool changes these and no others. They need not exist. */
  readonly files?: readonly string[];
  readonly hasFailed?: boolean;
  /** The tool has left its command running. */
  readonly isBackground?: boolean;
  /** The turn has been held up at its end before. */
  readonly isRepeat?: boolean;
  readonly timeout_ms: number;
}

/** The internal tool of the `ide` provider. Its text is as that of `AGENT_EVENT`, and its facts have the problems that the turn has left so far. */
export const CHECK_CHANGE = 'check_change';

export interface ChangeToCheck {
  /** One agent in one folder. */
  readonly agent: string;
  /** In a new turn, the problems that the last one left are old. */
  readonly turn: string;
  /** Paths are printed from here. */
  readonly directory: string;
  readonly files: readonly ChangedFile[];
  /** The agent wants to stop, so everything is checked. */
  readonly isLast?: boolean;
  readonly timeout_ms: number;
}

export interface ChangedFile {
  readonly file: string;
  /** Its earlier text, unless it is new or `isUnknown`. */
  readonly before?: string;
  readonly isUnknown?: boolean;
  /** Someone else may have made this change. */
  readonly isUnsure?: boolean;
}

/** The internal tools behind `vscode-mcp changes`, and `undo` and `redo`. */
export const LIST_TURNS = 'list_turns';
export const UNDO_TURN = 'undo_turn';

/** `LIST_TURNS` gives a list of these in `_meta['vscode-mcp/turns']`. */
export interface TurnFacts {
  readonly id: string;
  readonly time: string;
  readonly client: string;
  readonly prompt: string;
  readonly files: readonly string[];
  readonly state: 'open' | 'kept' | 'undone';
  /** Changed, and beyond undoing. */
  readonly notKept: readonly string[];
}
