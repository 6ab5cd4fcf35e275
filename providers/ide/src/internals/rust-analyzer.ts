// rust-analyzer's extension exports its client, and beside it what its status bar item shows.
import * as vscode from 'vscode';
import type { LanguageClient } from './language-client';

export const RUST_ANALYZER = 'rust-lang.rust-analyzer';

interface Exports {
  readonly client?: LanguageClient;
  readonly lastStatus?: {
    readonly health: string;
    readonly message?: string;
    readonly quiescent?: boolean;
  };
}

export function rustClient(): LanguageClient | undefined {
  return exported()?.client;
}

/** Whether the server says that cargo fails for a reason outside the code. `undefined` if it cannot be asked. */
export function isCargoFailing(): boolean | undefined {
  const status = exported()?.lastStatus;
  return (
    status &&
    (status.health === 'error' || /cargo check|run build scripts/.test(status.message ?? ''))
  );
}

/** Whether the server is still at its workspace. It is also so before its first status. */
export function isLoading(): boolean {
  const status = exported()?.lastStatus;
  return status !== undefined && status.quiescent !== true;
}

function exported(): Exports | undefined {
  const extension = vscode.extensions.getExtension<Exports | undefined>(RUST_ANALYZER);
  return extension?.isActive ? extension.exports : undefined;
}
