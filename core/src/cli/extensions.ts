// The extensions in our package, and how they get into an editor.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { PRODUCT } from '../state/product';
import type { EditorCommand } from './editors';

/** In the order of the manual. */
export const PROVIDERS = [
  'execute',
  'terminal',
  'ide',
  'changes',
  'debug',
  'selection-diff',
  'notebook',
  'external-mcp',
];
export const PARTS = [...PROVIDERS, 'relay'];
/** What an extension needs goes in before it, or the editor would look for that in its gallery. */
export const STEPS = [['host'], PROVIDERS, ['relay'], ['pack']];

const fileOf = (name: string): string => path.join(__dirname, `../vscode-mcp-${name}.vsix`);

/** @throws If this copy of the command line came without them, as the one in the state folder does. */
export function requirePackaged(names: readonly string[]): void {
  const absent = names.map(fileOf).find((file) => !existsSync(file));
  if (absent)
    throw new Error(
      `${absent} is missing. Run this from the npm package, or after "npm run package".`,
    );
}

/** Gives what to tell the person. */
export async function installInto(
  editor: EditorCommand,
  names: readonly string[],
): Promise<string> {
  for (const step of STEPS) {
    const chosen = step.filter((name) => names.includes(name));
    if (chosen.length === 0) continue;
    const files = chosen.flatMap((name) => ['--install-extension', fileOf(name)]);
    await editor.run(['--force', ...files]).catch((error: unknown) => {
      // The far side of a remote window does not take it.
      if (chosen[0] !== 'relay') throw error;
    });
  }
  const installed = await editor.installed();
  const done = names.filter((name) => installed.get(name) === PRODUCT.version);
  const failed = names.filter((name) => name !== 'relay' && !done.includes(name));
  if (failed.length > 0)
    throw new Error(
      `${editor.label} did not install ${failed.join(', ')}. It must be VS Code 1.99 or later, or a fork of it.`,
    );
  const relay =
    '\nIt did not take the relay, which belongs on your own machine: run this there too.';
  return `Installed ${done.join(', ')} into ${editor.label}.${done.length < names.length ? relay : ''}`;
}
