import { Connection } from '../connect';
import { installLauncher, isLauncherCurrent } from '../connect/launcher';
import { StateFolder } from '../../state/state-folder';
import { print } from '../output';

export async function connect(
  name: string,
  options: { write?: boolean; hooks: boolean },
): Promise<void> {
  const state = new StateFolder();
  const connection = new Connection(name, state);
  const { client, entry } = connection;
  const hooks = options.hooks ? connection.hooks : undefined;
  // A window keeps it up to date, but none may have opened yet.
  if (!isLauncherCurrent(state)) await installLauncher(state, __filename);

  if (!options.write) {
    const more = hooks ? ', which also adds hooks that check each change' : '';
    console.error(`Add this to ${entry.file}, or run this command with --write${more}:`);
    // Finds a free name. A file that does not parse is a reason to want the entry printed.
    await entry.readEntry().catch(() => undefined);
    return print(entry.snippet());
  }
  const isNew = await connection.add(entry);
  const { file, name: key } = entry;
  print(isNew ? `Added ${key} to ${file}.` : `${file} already has ${key}.`);
  if (hooks && (await connection.add(hooks))) {
    print(`Added hooks to ${hooks.file}: they tell the model what each of its changes broke.`);
    print(`Restart ${client.label} to use them. ${client.hooks?.lastStep ?? ''}`.trim());
  } else if (isNew) print(`Restart ${client.label} to use it.`);
}

export async function disconnect(name: string): Promise<void> {
  const connection = new Connection(name, new StateFolder());
  const files = await connection.remove();
  const { label } = connection.client;
  print(
    files.length > 0
      ? `Removed vscode-mcp from ${files.join(' and ')}. Restart ${label}.`
      : `${label} has nothing that connect added.`,
  );
}
