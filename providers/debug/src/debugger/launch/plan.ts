import type { CallContext, PlannedCommand } from '@vscode-mcp/api';
import { attempt, workingDirectory } from '@vscode-mcp/base';
import { statSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { activeFile } from '../../common/active-file';
import { assertSameCheckout } from '../../common/checkout';
import { forPlatform, type Configuration } from '../../common/configuration';
import { commandLine } from '../../common/text';
import { assertSavesAsPlanned, planSaves, type SavePlan } from '../../common/unsaved-work';
import { checkVariables, needsActiveFile, type KnownVariables } from '../../common/variables';
import { commandsOf, type PlannedTask } from '../../tasks/planned-task';
import { assertTaskUnchanged, TaskList } from '../../tasks/task-list';
import { describeRequest, testRequest, type TestRequest } from '../../tests/discovery';
import type { DebugRun } from '../session/run';
import { configurationForCommand } from './command-configuration';
import { readCommand } from './command-words';
import { debuggerOf, installedDebuggers, type InstalledDebugger } from './debuggers';
import { configurationFor, type InstalledSupport } from './file-configuration';
import { findLaunch } from './launch-file';
import { launchSources, type EditorSource } from './sources';

/** All that a start will run. It is settled before approval, so that what was shown is what runs. */
export interface LaunchPlan extends Launches {
  readonly saves: SavePlan;
}

export interface Launches {
  readonly targets: readonly LaunchTarget[];
  /** A compound's own. */
  readonly task?: PlannedTask;
  readonly stopAll?: boolean;
  /** In place of targets: its extension makes the configuration. */
  readonly test?: TestRequest & { readonly description: string };
  /** The session that this restarts, whose owner stays. */
  readonly replaces?: DebugRun;
}

export interface LaunchTarget {
  readonly folder?: vscode.WorkspaceFolder;
  readonly configuration: Configuration;
  readonly debugger: InstalledDebugger;
  readonly variables: KnownVariables;
  /** The command that the configuration was made from. */
  readonly command?: PlannedCommand;
  readonly task?: PlannedTask;
  /** Runs once the session has ended. */
  readonly taskAfter?: PlannedTask;
}

/** In a configuration, tells our session from others that start at the same time. */
export const LAUNCH_MARK = '__vscodeMcpLaunch';

export interface LaunchRequest {
  readonly name?: string;
  readonly config?: Configuration;
  readonly file?: string;
  readonly test?: string;
  readonly command?: string;
}

export async function planStart(request: LaunchRequest, call: CallContext): Promise<LaunchPlan> {
  return withSaves(await planLaunches(request, call));
}

/** A session that we start ourselves saves nothing. Its tasks might, and so might a test's session. */
export async function withSaves(launches: Launches): Promise<LaunchPlan> {
  const hasTask = tasksOf(launches).length > 0 ? 'task' : undefined;
  return { ...launches, saves: await planSaves(launches.test ? 'debug session' : hasTask) };
}

function tasksOf({ task, targets }: Launches): PlannedTask[] {
  return [task, ...targets.flatMap((each) => [each.task, each.taskAfter])].flatMap(
    (it) => it ?? [],
  );
}

async function planLaunches(
  { name, config, file, test, command }: LaunchRequest,
  call: CallContext,
): Promise<Launches> {
  const given = [name, config, command, test ?? file].filter((value) => value !== undefined).length;
  if (given !== 1) {
    const names = (await launchSources()).flatMap((s) => [...s.configurations, ...s.compounds]);
    const known = names.map((each) => JSON.stringify(each.name)).join(', ');
    throw new Error(
      `Give exactly one of name, config, file, test and command; only test and file go together.${known && ` Names: ${known}.`}`,
    );
  }
  if (name !== undefined) return planByName(name, call);
  if (test !== undefined) return planTest(test, file, call);
  if (command !== undefined) return { targets: [await planCommand(command, call)] };

  const program = file === undefined ? config!.program : call.resolvePath(file);
  const isPath = typeof program === 'string' && path.isAbsolute(program);
  const folder = (isPath ? folderOf(program) : undefined) ?? defaultFolder(call);
  if (config) {
    const name = typeof program === 'string' ? path.basename(program) : String(config.type);
    return { targets: [await planTarget({ name, request: 'launch', ...config }, folder)] };
  }
  if (!statSync(program as string, { throwIfNoEntry: false })?.isFile()) {
    throw new Error(`The file ${program} does not exist. Give the path of the program to debug.`);
  }
  const cwd = folderOf(program as string)?.uri.fsPath ?? path.dirname(program as string);
  const configuration = await configurationFor(program as string, cwd, installedSupport());
  return { targets: [await planTarget(configuration, folder)] };
}

async function planCommand(line: string, call: CallContext): Promise<LaunchTarget> {
  const { words, env, directory } = readCommand(line);
  const cwd = workingDirectory(call, directory && path.resolve(workingDirectory(call), directory));
  const variables = Object.keys(env).length > 0 && { env };
  const configuration = await configurationForCommand(words, cwd, installedSupport());
  const folder = folderOf(cwd) ?? defaultFolder(call);
  const target = await planTarget({ ...configuration, ...variables }, folder);
  return { ...target, command: { command: commandLine(words), cwd, ...variables } };
}

function installedSupport(): InstalledSupport {
  return {
    debuggers: installedDebuggers(),
    languageOf: async (file) => (await vscode.workspace.openTextDocument(file)).languageId,
  };
}

/** @throws If the configuration cannot start. */
export async function planTarget(
  given: Configuration,
  folder: vscode.WorkspaceFolder | undefined,
  inputs: readonly Configuration[] = [],
): Promise<LaunchTarget> {
  const configuration = forPlatform(given);
  const { type, request, preLaunchTask, postDebugTask } = configuration;
  const found = debuggerOf(type);
  if (request !== 'launch' && request !== 'attach') {
    throw new Error('The configuration\'s "request" must be "launch" or "attach".');
  }
  const variables = { folder: folder?.uri.fsPath, activeFile: activeFile(), inputs };
  checkVariables(configuration, variables);
  const task = preLaunchTask ? await planTask(preLaunchTask, folder) : undefined;
  // As in the editor, a missing one does not keep the program from starting.
  const taskAfter = postDebugTask
    ? await planTask(postDebugTask, folder).catch(() => undefined)
    : undefined;
  return { folder, configuration, debugger: found, variables, task, taskAfter };
}

/**
 * The editor looks up tasks and its own variables when they run, which is after the approval.
 * @throws If they would now stand for something else.
 */
export async function assertUnchanged(plan: LaunchPlan): Promise<void> {
  const tasks = tasksOf(plan);
  for (const planned of tasks) await assertTaskUnchanged(planned);
  await assertSavesAsPlanned(plan.saves);
  const hasMoved = ({ configuration, variables }: LaunchTarget): boolean =>
    variables.activeFile !== activeFile() &&
    needsActiveFile([configuration, tasks.map(commandsOf)]);
  if (!plan.targets.some(hasMoved)) return;
  throw new Error(
    'The configuration runs the file in the editor, which is now another, so nothing ran. Give file or config instead.',
  );
}

async function planTask(
  reference: unknown,
  folder: vscode.WorkspaceFolder | undefined,
): Promise<PlannedTask> {
  return (await TaskList.fetch()).plan(reference, folder);
}

/** `test` is a name, or else the path of a test file. */
function planTest(test: string, file: string | undefined, call: CallContext): Launches {
  const isFile = (): boolean => {
    return attempt(() => statSync(call.resolvePath(test)).isFile()) ?? false;
  };
  const request =
    file === undefined && isFile()
      ? testRequest(test, undefined, call)
      : testRequest(file, test, call);
  return { targets: [], test: { ...request, description: describeRequest(request, call) } };
}

async function planByName(name: string, call: CallContext): Promise<Launches> {
  assertSameCheckout(call, 'launch configurations');
  const { source, compound, members } = findLaunch(name, await launchSources());
  // A source with no folder of its own resolves ${workspaceFolder} only in a one-folder window.
  const folderFor = ({ folder }: EditorSource): vscode.WorkspaceFolder | undefined =>
    folder ?? (call.folders.length === 1 ? defaultFolder(call) : undefined);
  const targets = await Promise.all(
    members.map((each) =>
      planTarget(each.configuration, folderFor(each.source), each.source.inputs),
    ),
  );
  const task = compound?.preLaunchTask
    ? await planTask(compound.preLaunchTask, folderFor(source))
    : undefined;
  return { targets, task, stopAll: compound?.stopAll };
}

function folderOf(file: string): vscode.WorkspaceFolder | undefined {
  return vscode.workspace.getWorkspaceFolder(vscode.Uri.file(file));
}

function defaultFolder(call: CallContext): vscode.WorkspaceFolder | undefined {
  return call.folders.length > 0 ? folderOf(workingDirectory(call)) : undefined;
}
