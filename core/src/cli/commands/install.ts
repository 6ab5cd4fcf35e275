import { existsSync } from 'node:fs';
import path from 'node:path';
import { PRODUCT } from '../../state/product';
import { EditorCommand, findEditors, NO_EDITOR } from '../editors';
import { print } from '../output';

const PROVIDERS = [
  'execute',
  'terminal',
  'ide',
  'changes',
  'debug',
  'selection-diff',
  'notebook',
  'external-mcp',
];
const PARTS = [...PROVIDERS, 'relay'];

export async function install(
  flags: string[],
  options: { editor?: string; only?: string[] },
): Promise<void> {
  const unknown = options.only?.find((name) => !['host', ...PARTS].includes(name));
  if (unknown !== undefined)
    throw new Error(`"${unknown}" is no provider. Choose from: ${PARTS.join(', ')}.`);
  // What an extension needs goes in before it, or the editor would look for that in its gallery.
  const steps = [['host'], PROVIDERS, ['relay'], ['pack']]
    .map((names) =>
      names.filter((name) => name === 'host' || (options.only?.includes(name) ?? true)),
    )
    .filter((names) => names.length > 0);
  const fileOf = (name: string): string => path.join(__dirname, `../vscode-mcp-${name}.vsix`);
  const absent = steps
    .flat()
    .map(fileOf)
    .find((file) => !existsSync(file));
  if (absent)
    throw new Error(
      `${absent} is missing. Run this from the npm package, or after "npm run package".`,
    );

  const editor = chooseEditor(options.editor, flags);
  for (const names of steps) {
    const files = names.flatMap((name) => ['--install-extension', fileOf(name)]);
    await editor.run(['--force', ...files]).catch((error: unknown) => {
      // The far side of a remote window does not take it.
      if (names[0] !== 'relay') throw error;
    });
  }
  const installed = await editor.installed();
  const done = steps.flat().filter((name) => installed.get(name) === PRODUCT.version);
  const failed = steps.flat().filter((name) => name !== 'relay' && !done.includes(name));
  if (failed.length > 0)
    throw new Error(
      `${editor.command} did not install ${failed.join(', ')}. It must be VS Code 1.99 or later, or a fork of it.`,
    );
  print(`Installed ${done.join(', ')} into ${editor.command}.`);
  if (done.length < steps.flat().length)
    print('It did not take the relay, which belongs on your own machine: run this there too.');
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
  // The editor would take "install cursor" as a file to open, and the wrong one would get it all.
  if (flags[0]?.startsWith('-') === false)
    throw new Error(`"${flags[0]}" is not an editor's flag. To choose an editor, use --editor.`);
  const [command, ...others] = named ? [named] : findEditors();
  if (!command) throw new Error(NO_EDITOR);
  if (others.length > 0) print(`Using ${command}. For ${others.join(' or ')}, pass --editor.`);
  return new EditorCommand(command, flags);
}
