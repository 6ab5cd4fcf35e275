import type { Arguments, ToolResult } from '@vscode-mcp/api';
import { inert } from '@vscode-mcp/base';
import { LocalMesh } from '../mesh/local-mesh';
import { NO_WINDOW } from '../mesh/routing';
import type { AbortReason, Caller, CatalogEntry } from '../protocol/service';
import { StateFolder } from '../state/state-folder';

export interface ClientOptions {
  readonly session?: string;
  readonly client: string;
  /** Paths are to be printed as the window has them, wherever this process stands. */
  readonly isNowhere?: boolean;
  readonly without?: Caller['without'];
  /** Gets the progress and log messages, in place of a terminal. */
  onMessage?(message: string): void;
}

export interface ShellClient {
  listTools(): Promise<readonly CatalogEntry[]>;
  /** Ctrl+C cancels the call. */
  callTool(name: string, input: Arguments): Promise<ToolResult>;
}

/** Where this process stands: in a window's terminal, and in a directory. */
export function placeOf(
  session: string | undefined,
): Pick<Caller, 'pin' | 'terminal' | 'directory'> {
  const place = { pin: session || undefined, terminal: process.env.VSMCP_SESSION_ID || undefined };
  try {
    return { ...place, directory: process.cwd() };
  } catch {
    // The directory has been removed.
    return place;
  }
}

/**
 * Runs one command's requests. Every run under one name is the same client to a window.
 * @throws If no window is open.
 */
export async function withClient<T>(
  options: ClientOptions,
  use: (client: ShellClient) => Promise<T>,
): Promise<T> {
  const caller = {
    id: `shell:${options.client}`,
    name: options.client,
    without: options.without,
    ...(options.isNowhere ? { pin: options.session } : placeOf(options.session)),
  };
  const mesh = new LocalMesh(new StateFolder());
  const controller = new AbortController();
  const cancel = (): void => controller.abort('cancelled' satisfies AbortReason);
  process.once('SIGINT', cancel).once('SIGTERM', cancel);
  try {
    if (mesh.roster.members.length === 0) throw new Error(NO_WINDOW);
    // A window that is reloading announces itself through its record.
    if (mesh.roster.expected.length > 0) mesh.watch();
    // For a person who would otherwise wonder; a script gets only the result.
    const show = (message?: string): void => {
      if (!message) return;
      if (options.onMessage) options.onMessage(message);
      else if (process.stderr.isTTY) console.error(inert(message));
    };
    return await use({
      listTools: () => mesh.router.listTools(caller),
      callTool: (name, input) =>
        mesh.router.callTool({
          name,
          arguments: input,
          caller,
          signal: controller.signal,
          progress: ({ message }) => show(message),
          log: show,
        }),
    });
  } finally {
    process.off('SIGINT', cancel).off('SIGTERM', cancel);
    mesh.dispose();
  }
}

export function textOf({ content }: ToolResult): string {
  return content
    .map((block) => (block.type === 'text' ? block.text : `[${block.type}: use --json to get it]`))
    .join('\n');
}
