import assert from 'node:assert/strict';
import { Person } from '../rig/person';
import { isAlive, until } from '../rig/support';
import { ourProcesses } from './resources';
import { checkoutsOf, turnAndUndo } from './turns';

export const SERVER_SCRIPT = 'node_modules/@modelcontextprotocol/server-everything/dist/index.js';

const closeAllTerminals = (window) =>
  window.run((vscode) => vscode.window.terminals.forEach((terminal) => terminal.dispose()));

async function closeTerminals({ windows, random }) {
  await closeAllTerminals(random.pick(windows));
}

function killServer({ editor, random }) {
  const servers = ourProcesses(editor).filter(({ command }) => command.includes(SERVER_SCRIPT));
  if (servers.length > 0) process.kill(random.pick(servers).pid, 'SIGKILL');
}

async function changeSettings({ windows, random }) {
  await windows[0].configure(
    random.pick([
      { 'vscode-mcp.maxOutputBytes': random.pick([2000, null]) },
      { 'vscode-mcp.disabledTools': random.pick([['find_*'], null]) },
      { 'vscode-mcp.terminalEngine': random.pick(['force-fallback', null]) },
    ]),
  );
}

/** No fault, but it meets whatever the agents are doing: every key must arrive in the person's file. */
async function type({ windows, random }) {
  const window = random.pick(windows);
  const keys = '1234567890'.repeat(3);
  const text = () =>
    window.run((vscode) =>
      vscode.workspace.textDocuments
        .find(({ fileName }) => fileName.endsWith('typed.txt'))
        .getText(),
    );
  await new Person(window).sitInFile('typed.txt');
  await window.page.keyboard.type(keys, { delay: 50 });
  await until('the keys', async () => (await text()).includes(keys)).catch(async () =>
    assert.fail(`Keys went astray. The file has: ${await text()}`),
  );
  await window.command('workbench.action.revertAndCloseActiveEditor');
}

async function reloadWindow({ windows, random }) {
  await random.pick(windows).reload();
}

async function killHub({ editor, windows }) {
  const hub = await until('a hub', async () => {
    const listed = JSON.parse((await editor.doors.cli(['windows', '--json'])).stdout);
    const id = listed.find(({ role }) => role === 'hub')?.sessionId;
    return windows.find(({ record }) => record.sessionId === id);
  });
  const children = ourProcesses(editor).filter(({ parent }) => parent === hub.pid);
  await hub.kill();
  await until("the killed host's children to end", () => !children.some(({ pid }) => isAlive(pid)));
  windows[windows.indexOf(hub)] = await editor.open(hub.folder);
}

/** The server keeps the window of a page that is lost, and the person opens its folder again. */
async function losePage(world) {
  const { editor, windows, random } = world;
  const lost = random.pick(windows);
  const children = () => ourProcesses(editor).filter(({ parent }) => parent === lost.pid);
  world.doubled = lost.folder;
  await lost.losePage();
  windows[windows.indexOf(lost)] = await editor.open(lost.folder);
  await until('the mark', async () =>
    (await editor.doors.cli(['windows'])).stdout.includes('(not responding)'),
  );
  world.doubled = undefined;
  await turnAndUndo(world, random.pick(checkoutsOf(lost)));
  const left = children();
  await lost.kill();
  await until("the lost host's children to end", () => !left.some(({ pid }) => isAlive(pid)));
}

/** No fault either. */
function turn(world, meanwhile = undefined) {
  const { windows, random } = world;
  return turnAndUndo(world, random.pick(windows.flatMap(checkoutsOf)), meanwhile);
}

function undoAfterFault(world) {
  return turn(world, () => world.random.pick([reloadWindow, killHub])(world));
}

export const GENTLE_FAULTS = [closeTerminals, killServer, changeSettings, type, turn];
export const ENDING_FAULTS = [reloadWindow, killHub, losePage, undoAfterFault];

/** Brings every window to the same rest: no terminal, and its external server running. */
export async function settle({ windows }) {
  for (const window of windows) {
    await closeAllTerminals(window);
    await window.command('vscode-mcp.reloadServers');
    const agent = await window.connect();
    await until(
      'its server',
      async () => !(await agent.call('mcp__all__echo', { message: 'x' })).isError,
    );
    await agent.transport.terminateSession();
    await window.disconnectAgents();
  }
}
