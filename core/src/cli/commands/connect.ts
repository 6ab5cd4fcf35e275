import { ClientConfig, CLIENTS } from '../../connect';
import { hasLauncher, installLauncher } from '../../connect/launcher';
import { StateFolder } from '../../state/state-folder';
import { print } from '../output';

export async function connect(name: string, { write }: { write?: boolean }): Promise<void> {
  if (!Object.hasOwn(CLIENTS, name)) {
    throw new Error(
      `"${name}" is not a known client. Choose from: ${Object.keys(CLIENTS).join(', ')}. Any other can run "vscode-mcp bridge" as a stdio server.`,
    );
  }
  const client = CLIENTS[name as keyof typeof CLIENTS];
  const state = new StateFolder();
  // A window keeps it up to date, but none may have opened yet.
  if (!hasLauncher(state)) await installLauncher(state, __filename);

  const config = new ClientConfig(client, state);
  if (!write) {
    console.error(`Add this to ${config.file}, or run this command with --write:`);
    return print(config.snippet());
  }
  print(
    (await config.write())
      ? `Added vscode-mcp to ${config.file}. Restart ${client.label} to use it.`
      : `${config.file} already has vscode-mcp.`,
  );
}
