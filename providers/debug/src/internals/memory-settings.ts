// Above all settings files, the window has a layer in memory. The API has no name for it, but the
// window accepts it as the target of an update. So we name it in the message, on its way out.
import * as vscode from 'vscode';

/** The workbench's `ConfigurationTarget.MEMORY`. */
const MEMORY = 8;
/** No file accepts a setting that nobody has declared. */
const UNDECLARED = 'vscodeMcpUndeclared';
/** JSON has no such value, so a message that we failed to rewrite is never sent. */
const UNSENDABLE = 0n;

let hasWorked = false;

/** Only memory takes an undeclared setting, so this also proves that no file would be written. */
export async function canSetInMemory(): Promise<boolean> {
  hasWorked ||= await setInMemory(UNDECLARED, true).then(
    () => true,
    () => false,
  );
  return hasWorked;
}

/**
 * Overrides a setting for the window, though not for extensions. It lasts until it is set to
 * `undefined`, or the window reads its settings anew. Ask `canSetInMemory` first.
 */
export async function setInMemory(key: string, value: unknown): Promise<void> {
  const settings = vscode.workspace.getConfiguration();
  const { stringify } = JSON;
  const rewrite = (message: unknown): unknown =>
    Array.isArray(message) && message[1] === UNDECLARED && message.at(-1) === UNSENDABLE
      ? [MEMORY, key, ...message.slice(2, -1), false]
      : message;
  if (!Reflect.set(JSON, 'stringify', (it: unknown, by: never) => stringify(rewrite(it), by)))
    throw new Error('This editor does not let us reach its settings in memory.');
  try {
    return settings.update(UNDECLARED, value, true, UNSENDABLE as never);
  } finally {
    JSON.stringify = stringify;
  }
}
