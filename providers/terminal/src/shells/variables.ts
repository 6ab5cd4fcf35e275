// The variables of the editor's terminal settings. It resolves these itself only for its own terminals.
import { childEnvironment, editorVariable, expandVariables } from '@vscode-mcp/base';

/** `null` unsets a variable. */
export type Variables = Readonly<Record<string, string | null>>;

/** Fills in `${env:NAME}` and the like. Those that need the editor's state stay as they are. */
export function expand(text: string, folder?: string): string {
  return expandVariables(text, (name) =>
    name.startsWith('env:') ? (process.env[name.slice(4)] ?? '') : editorVariable(name, { folder }),
  );
}

export function expandAll(variables: Variables | undefined, folder?: string): Variables {
  return Object.fromEntries(
    Object.entries(variables ?? {}).map(([name, value]) => [
      name,
      value === null ? null : expand(String(value), folder),
    ]),
  );
}

/** A child's whole environment, with these changes. */
export function environmentWith(changes: Variables): Record<string, string> {
  const entries = Object.entries(changes);
  const environment = childEnvironment(
    Object.fromEntries(entries.map(([name, value]) => [name, value ?? ''])),
  );
  for (const [name, value] of entries) if (value === null) delete environment[name];
  return environment;
}
