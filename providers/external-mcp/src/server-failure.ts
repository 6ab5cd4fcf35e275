/** Why a server cannot be used, in our words. */
export class ServerFailure extends Error {
  /** That of the server's own error. */
  readonly code?: number;
  /** It befalls one request, while the server may be well. */
  readonly isLocal?: boolean;

  /**
   * @param nextStep `retry` where another try may help, `skip` where nothing is wrong, and `sse`
   *   where that transport is worth a try.
   */
  constructor(
    message: string,
    readonly nextStep: 'retry' | 'final' | 'skip' | 'sign-in' | 'sse' = 'retry',
    details: Pick<ServerFailure, 'code' | 'isLocal'> = {},
  ) {
    super(message);
    Object.assign(this, details);
  }
}
