// The editor's variables, such as `${file}`. It meets a fault in one with a dialog.
import { editorVariable, expandVariables, variablesIn, type VariableScope } from '@vscode-mcp/base';
import path from 'node:path';
import type { Configuration } from './configuration';

/** What the editor's variables stand for. */
export interface KnownVariables {
  readonly folder?: string;
  readonly activeFile?: string;
  readonly inputs: readonly Configuration[];
}

const NEEDS_ACTIVE_FILE = /^(file(?!s)\w*|relativeFile\w*|lineNumber|columnNumber|selectedText)$/;

/** @throws If resolving the variables in `value` would ask the person, or fail. */
export function checkVariables(
  value: unknown,
  { activeFile, inputs }: KnownVariables,
  otherWay = 'Give debug_start a config with the value filled in.',
): void {
  for (const name of variablesIn(value)) {
    const isCommandInput = inputs.some(
      ({ id, type }) => name === `input:${id}` && type === 'command',
    );
    const asks = name.startsWith('input:')
      ? !isCommandInput
      : /^command:.*(pick|askFor|prompt)/i.test(name);
    if (asks || (NEEDS_ACTIVE_FILE.test(name) && activeFile === undefined)) {
      throw new Error(
        `\${${name}} ${asks ? 'would ask the user for a value' : 'needs a file open in the editor'}. ` +
          `${otherWay} It is in: ${JSON.stringify(value)}`,
      );
    }
  }
}

/** Whether what `value` stands for depends on the file in the person's editor. */
export function needsActiveFile(value: unknown): boolean {
  return variablesIn(value).some((name) => NEEDS_ACTIVE_FILE.test(name));
}

export function withKnownVariables(text: string, scope: VariableScope): string {
  return expandVariables(text, (name) => editorVariable(name, scope));
}

/** Nothing where only the editor can tell. */
export function absolutePath(
  value: unknown,
  base: string | undefined,
  variables: KnownVariables,
): string | undefined {
  if (typeof value !== 'string' || value === '') return undefined;
  const text = withKnownVariables(value, variables);
  if (text.includes('${') || text.startsWith('~')) return undefined;
  return path.isAbsolute(text) ? path.normalize(text) : base && path.resolve(base, text);
}
