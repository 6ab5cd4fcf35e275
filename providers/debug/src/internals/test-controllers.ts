// All that this extension knows of the editor's undocumented side of testing.
//
// The editor's own commands for running tests save every file, bring up a panel over the person's
// terminal, and tell nothing until the end. So we reach the test extension's own controller, and
// call it through the documented interfaces, as the editor would. If a step here stops working, the
// tools say so: no result is ever made from anything but what the extension reports.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

const RUN_GROUP = 2;
const UNREACHABLE =
  'This editor does not let us reach its test extension. Run the tests with their own command instead.';

/** One test extension's tests, and its ways to run them. */
export interface TestRunner {
  readonly controller: vscode.TestController;
  profiles(): vscode.TestRunProfile[];
}

const profileTables = new WeakMap<vscode.TestController, Map<unknown, vscode.TestRunProfile>>();

/** @throws If there are some, and they cannot be reached. */
export async function testRunners(): Promise<TestRunner[]> {
  const [selected, withTests] = await Promise.all([
    command<{ controllerId: string }[]>('testing.getSelectedProfiles').catch(unreachable),
    // Older editors lack this one.
    command<string[]>('vscode.testing.getControllersWithTests').catch(() => []),
  ]);
  const ids = [...new Set([...selected.map(({ controllerId }) => controllerId), ...withTests])];
  const controllers = ids.length > 0 ? await controllersOf(ids).catch(unreachable) : [];
  if (controllers.length < ids.length) unreachable();
  return controllers.map((controller) => {
    const table = profileTables.get(controller) ?? profileTableOf(controller);
    profileTables.set(controller, table);
    return { controller, profiles: () => [...table.values()] };
  });
}

/**
 * Has the editor ask each extension for its tests, which it does once. It does so on the way to a
 * test that is to run, and there is none of this id.
 */
export async function loadTopLevel(runners: readonly TestRunner[]): Promise<void> {
  const ids = runners.map(({ controller }) => `${controller.id}\0${randomUUID()}`);
  if (ids.length > 0) await command('vscode.runTestsById', RUN_GROUP, ...ids).catch(unreachable);
}

/** The editor turns the ids that are selected in its Testing view into objects. We answer for the view. */
async function controllersOf(ids: string[]): Promise<vscode.TestController[]> {
  const standIn = vscode.commands.registerCommand('_testing.getExplorerSelection', () => ({
    include: ids,
    exclude: [],
  }));
  const answer = command<{ include: vscode.TestController[] }>('testing.getExplorerSelection');
  standIn.dispose();
  return (await answer).include.filter((each) => ids.includes(each.id) && 'createTestRun' in each);
}

/** A controller lists no profiles, but puts each new one in the table that holds the others. */
function profileTableOf(controller: vscode.TestController): Map<unknown, vscode.TestRunProfile> {
  const { set } = Map.prototype;
  const tables = new Map<unknown, Map<unknown, vscode.TestRunProfile>>();
  let probe: vscode.TestRunProfile;
  Map.prototype.set = function (key, value) {
    set.call(tables, value, this);
    return set.call(this, key, value);
  };
  try {
    probe = controller.createRunProfile('vscode-mcp', vscode.TestRunProfileKind.Run, () => {});
  } finally {
    Map.prototype.set = set;
  }
  probe.dispose();
  return tables.get(probe) ?? unreachable();
}

async function command<T>(id: string, ...args: unknown[]): Promise<T> {
  return vscode.commands.executeCommand<T>(id, ...args);
}

function unreachable(cause?: unknown): never {
  throw new Error(UNREACHABLE, { cause });
}
