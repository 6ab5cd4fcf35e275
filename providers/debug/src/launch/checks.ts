// Faults that the editor would meet with a dialog, or with nothing but a stack trace.
import { editorVariable, expandVariables, variablesIn, type VariableScope } from '@vscode-mcp/kit';
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Configuration } from './launch-file';

/** What the editor's variables stand for. */
export interface KnownVariables {
  readonly folder?: string;
  readonly activeFile?: string;
  readonly inputs: readonly Configuration[];
}

const NEEDS_ACTIVE_FILE = /^(file(?!s)\w*|relativeFile\w*|lineNumber|columnNumber|selectedText)$/;
/** Node adds these to a program's name. */
const IMPLIED_ENDINGS = ['', '.js', '.json', '.node'];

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

/** @throws If a script, or the folder that it is to run in, is certainly missing. */
export function checkScript(configuration: Configuration, variables: KnownVariables): void {
  const { request, program, cwd = '${workspaceFolder}', runtimeExecutable } = configuration;
  if (request !== 'launch' || configuration.remoteRoot || configuration.pathMappings) return;
  const directory = absolutePath(cwd, variables.folder, variables);
  if (directory && !statSync(directory, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`The cwd ${directory} is not an existing directory. Mend the configuration.`);
  }
  // To another runtime, such as npm, `program` is just an argument.
  if (runtimeExecutable && !/(^|[\\/])node(\.exe)?$/.test(String(runtimeExecutable))) return;
  const file = absolutePath(program, directory, variables);
  if (file && !IMPLIED_ENDINGS.some((ending) => existsSync(file + ending))) {
    throw new Error(`The program ${file} does not exist. Build it, or mend the configuration.`);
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
