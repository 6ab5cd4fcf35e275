type ErrorCode = 'bad-arguments' | 'no-such-file' | 'unreadable' | 'no-folder' | 'no-git';

/** A failure that a program can tell from others by its code. */
export class ToolError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}
