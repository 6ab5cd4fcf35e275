import {
  defineTool,
  marker,
  messageOf,
  Needed,
  Optional,
  TIMED_OUT,
  within,
} from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { leavesOf, refusedCommand, typedText } from '../internals/command-guard';
import { isUnknownCommand } from '../internals/undocumented';
import { fromJson, toJson } from './editor-values';
import { nearNames } from './near-names';
import { serialise } from './serialise';

class CommandInput {
  @Needed('non-empty string')
  command!: string;

  // Some clients reject an array schema without `items`.
  @Optional(
    'list',
    'A URI is "file:///..." or {"$uri": path}; a position {line, column} from 1, or {line, character} from 0; a range {start, end}',
    { items: {} },
  )
  args?: unknown[];

  @Optional('from 1')
  timeout_ms: number = 10_000;
}

export const runCommandTool = defineTool({
  name: 'run_command',
  description:
    'Runs an editor command by id, and gives its result as JSON. After timeout_ms (10000), as when it waits on a dialog, it gives [STILL RUNNING. Commands that answer for the person are refused.',
  effect: 'execute',
  input: CommandInput,
  prepare({ command, args = [] }, context) {
    const refused = refusedCommand(command, args);
    if (refused) {
      throw new Error(
        `Refused: ${refused} could answer for the person. Ask them to do it themselves.`,
      );
    }
    // Bad arguments fail here, before the person is asked.
    const values = leavesOf(fromJson(args, context), (value) => value instanceof vscode.Uri);
    const summary = args.length > 0 ? `${command} ${JSON.stringify(args)}` : command;
    const uris = values.filter((value) => value instanceof vscode.Uri);
    const texts = values.filter((value) => typeof value === 'string');
    const files = uris.filter(({ scheme }) => scheme === 'file');
    return {
      summary,
      // Text could name another command, a task or a program, so it is part of the job.
      scope: texts.length > 0 || files.length < uris.length ? summary : command,
      reads: files.map(({ fsPath }) => fsPath),
      stdin: typedText(command, args),
    };
  },
  async run({ command, args = [], timeout_ms: timeoutMs }, call) {
    let result: unknown;
    try {
      const running = vscode.commands.executeCommand(
        command,
        ...(fromJson(args, call) as unknown[]),
      );
      result = await within(running, timeoutMs, call.signal);
      if (result === TIMED_OUT) call.reportRunning(running.then(() => ({})));
    } catch (error) {
      const isUnknown = isUnknownCommand(error, command);
      throw new Error(
        isUnknown ? await unknownCommand(command) : `${command} failed: ${messageOf(error)}`,
        { cause: error },
      );
    }
    if (result === TIMED_OUT) {
      return `[STILL RUNNING — ${command} has not ended after ${timeoutMs / 1000}s. It may be waiting for the person in a dialog, and was not cancelled.]`;
    }
    if (result === undefined) return `Ran ${command}, which gave no result.`;
    const { json, isCut } = serialise(result, call.maxOutputBytes, toJson);
    return isCut
      ? `${json}\n${marker('incomplete', 'the result is too large or too deep, and was cut')}`
      : json;
  },
});

async function unknownCommand(command: string): Promise<string> {
  type Manifest = { contributes?: { commands?: { command: string } | { command: string }[] } };
  const declared = vscode.extensions.all
    .flatMap(({ packageJSON }) => (packageJSON as Manifest).contributes?.commands ?? [])
    .map((each) => each.command);
  const usable = [...(await vscode.commands.getCommands(true)), ...declared].filter(
    (id) => id !== command && !refusedCommand(id, []),
  );
  const near = nearNames(command, usable);
  return `Unknown command "${command}". ${near.length > 0 ? `Did you mean: ${near.join(', ')}?` : 'No id is near it.'}`;
}
