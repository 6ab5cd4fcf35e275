// What `setup` has to do on this machine. Finding that out changes nothing of the person's.
import { messageOf } from '@vscode-mcp/base';
import { PRODUCT } from '../../state/product';
import type { StateFolder } from '../../state/state-folder';
import type { Connection } from '../connect';
import {
  compareVersions,
  installLauncher,
  isLauncherCurrent,
  launcherPath,
} from '../connect/launcher';
import type { Part } from '../connect/part';
import type { EditorCommand } from '../editors';
import { installInto, requirePackaged, STEPS } from '../extensions';

export interface Step {
  readonly text: string;
  /** Gives what to tell the person. */
  take(): Promise<string>;
}

export interface Plan {
  readonly steps: Step[];
  /** Why an editor or an agent is left out. */
  readonly obstacles: string[];
}

export async function makePlan(
  state: StateFolder,
  editors: readonly EditorCommand[],
  agents: readonly Connection[],
  withHooks: boolean,
): Promise<Plan> {
  const plan: Plan = { steps: [], obstacles: [] };
  const finders = [
    ...editors.map((editor) => () => editorSteps(editor)),
    async () => launcherSteps(state),
    ...agents.map((agent) => () => agentSteps(agent, withHooks)),
  ];
  // One at a time, since the profiles of an editor share its files.
  for (const find of finders) {
    try {
      plan.steps.push(...(await find()));
    } catch (error) {
      plan.obstacles.push(messageOf(error));
    }
  }
  return plan;
}

async function editorSteps(editor: EditorCommand): Promise<Step[]> {
  const installed = await editor.installed();
  const names = STEPS.flat().filter(
    (name) => compareVersions(installed.get(name) ?? '0', PRODUCT.version) < 0,
  );
  // The far side of a remote window never takes the relay, so its absence alone is no work.
  if (names.every((name) => name === 'relay' && !installed.has(name))) return [];
  requirePackaged(names);
  const text = `Install ${names.join(', ')} into ${editor.label}.`;
  return [{ text, take: () => installInto(editor, names) }];
}

/** Agents run this copy, and never the package, which npx may have put in its cache. */
function launcherSteps(state: StateFolder): Step[] {
  if (isLauncherCurrent(state)) return [];
  const file = launcherPath(state, process.platform);
  const take = async (): Promise<string> => {
    await installLauncher(state, __filename);
    return `Copied the vscode-mcp command to ${file}.`;
  };
  return [{ text: `Copy the vscode-mcp command to ${file}.`, take }];
}

async function agentSteps(connection: Connection, withHooks: boolean): Promise<Step[]> {
  const { client, entry, hooks } = connection;
  // An entry beside the plugin's would list each tool twice.
  if ((await connection.hasPlugin()) && !(await entry.readEntry())) return [];
  const parts = new Map<Part, string>();
  if (!(await entry.isCurrent())) parts.set(entry, `the server "${entry.name}"`);
  if (withHooks && hooks && (await hooks.status()) !== 'current') parts.set(hooks, 'hooks');
  if (parts.size === 0) return [];
  const take = async (): Promise<string> => {
    for (const part of parts.keys()) await connection.add(part);
    const lastStep = hooks && parts.has(hooks) && client.hooks?.lastStep;
    const done = `Connected ${client.label}. Restart it to use the tools`;
    return lastStep ? `${done} and the hooks. ${lastStep}` : `${done}.`;
  };
  const changes = [...parts].map(([{ file }, what]) => `${what} to ${file}`);
  return [{ text: `Connect ${client.label}: add ${changes.join(', and ')}.`, take }];
}
