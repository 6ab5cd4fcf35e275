import { EditorCommand, editorCommands } from '../editors';
import { installInto, PARTS, requirePackaged, STEPS } from '../extensions';
import { print } from '../output';

export async function install(
  flags: string[],
  options: { editor?: string; only?: string[] },
): Promise<void> {
  const unknown = options.only?.find((name) => !['host', ...PARTS].includes(name));
  if (unknown !== undefined)
    throw new Error(`"${unknown}" is no provider. Choose from: ${PARTS.join(', ')}.`);
  const names = STEPS.flat().filter(
    (name) => name === 'host' || (options.only?.includes(name) ?? true),
  );
  requirePackaged(names);
  print(await installInto(chooseEditor(options.editor, flags), names));
  print('Reload any open windows, then run "vscode-mcp connect <client> --write".');
}

export async function uninstall(flags: string[], options: { editor?: string }): Promise<void> {
  const editor = chooseEditor(options.editor, flags);
  const before = await editor.installed();
  let left = before;
  // The pack takes its members with it, and the host cannot go before what needs it.
  for (const step of [['pack'], PARTS, ['host']]) {
    const names = step.filter((name) => left.has(name));
    if (names.length === 0) continue;
    await editor.run(names.flatMap((name) => ['--uninstall-extension', `vscode-mcp.${name}`]));
    left = await editor.installed();
  }
  if (left.size > 0)
    throw new Error(
      `${editor.command} still has ${[...left.keys()].join(', ')}. Remove the extensions that depend on them first.`,
    );
  print(
    before.size > 0
      ? `Removed ${[...before.keys()].join(', ')} from ${editor.command}. The state folder and your agents' configurations are as they were.`
      : `${editor.command} has none of the extensions.`,
  );
}

function chooseEditor(named: string | undefined, flags: string[]): EditorCommand {
  const [command, ...others] = editorCommands(named, flags);
  if (others.length > 0) print(`Using ${command}. For ${others.join(' or ')}, pass --editor.`);
  return new EditorCommand(command, flags);
}
