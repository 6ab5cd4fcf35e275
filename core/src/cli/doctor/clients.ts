import { findOnPath, messageOf } from '@vscode-mcp/base';
import { existsSync } from 'node:fs';
import { CLIENTS, Connection } from '../connect';
import { hasHookScript, hasLauncher } from '../connect/launcher';
import type { StateFolder } from '../../state/state-folder';
import { fault, note, ok, type Finding } from './finding';

export async function checkClients(state: StateFolder): Promise<Finding[]> {
  const groups = Object.keys(CLIENTS).map(async (name) => {
    const connection = new Connection(name, state);
    const findings: Finding[] = [];
    const remedy = `Run: vscode-mcp connect ${name} --write`;
    try {
      const viaPlugin = await checkPlugin(connection, state);
      findings.push(viaPlugin ?? (await checkEntry(connection, state, remedy)));
      findings.push(...(await checkHooks(connection, state, remedy)));
    } catch (error) {
      findings.push(fault(`${connection.client.label}: ${messageOf(error)}`, remedy));
    }
    return findings;
  });
  return (await Promise.all(groups)).flat();
}

async function checkPlugin(
  connection: Connection,
  state: StateFolder,
): Promise<Finding | undefined> {
  const { name, client, entry } = connection;
  if (!(await connection.hasPlugin()) || (await entry.readEntry())) return undefined;
  const text = `${client.label} has the plugin`;
  if (!hasLauncher(state))
    return fault(`${text}, but not the command that it runs.`, 'Open an editor window.');
  return findOnPath('node')
    ? ok(`${text}.`)
    : fault(`${text}, which needs Node on PATH.`, `Or run: vscode-mcp connect ${name} --write`);
}

async function checkEntry(
  { client, entry: config }: Connection,
  state: StateFolder,
  remedy: string,
): Promise<Finding> {
  const entry = await config.readEntry();
  if (!entry) return note(`${client.label} is not set up.`, remedy);

  const program = String([entry.command].flat()[0]);
  const isOurs = config.runsLauncher(entry);
  if (isOurs ? !hasLauncher(state) : /[/\\]/.test(program) && !existsSync(program)) {
    return fault(`${client.label} runs ${program}, which is missing.`, remedy);
  }
  if (entry.enabled === false || entry.disabled === true)
    return note(`${client.label} has it switched off.`, `See ${config.file}.`);
  const differing = Object.keys(config.changesTo(entry));
  return differing.length > 0
    ? note(`${client.label} is set up, with its own ${differing.join(', ')}.`, remedy)
    : ok(`${client.label} is set up.`);
}

/** A hook that is broken says nothing, so only this can tell. */
async function checkHooks(
  { client, entry, hooks }: Connection,
  state: StateFolder,
  remedy: string,
): Promise<Finding[]> {
  if (!hooks) return [];
  const { label } = client;
  const status = await hooks.status();
  if (status === 'absent') {
    const text = `${label} has no hooks, so its model is not told what a change broke.`;
    return (await entry.readEntry()) ? [note(text, remedy)] : [];
  }
  if (status === 'edits only' && hasLauncher(state)) {
    const text = `${label} has the hooks of an earlier version, which miss what its shell changes, and check nothing when it stops.`;
    return [note(text, remedy)];
  }
  if (status !== 'current' || !hasLauncher(state) || !hasHookScript(state))
    return [fault(`${label}'s hooks in ${hooks.file} are incomplete or out of date.`, remedy)];
  if (await hooks.isSwitchedOff?.())
    return [note(`${label} has all hooks switched off.`, `See ${hooks.file}.`)];
  return [ok(`${label} has the hooks. ${client.hooks?.lastStep ?? ''}`.trim())];
}
