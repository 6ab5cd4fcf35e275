import { DisposableStore, processHasEnded } from '@vscode-mcp/base';
import { randomUUID } from 'node:crypto';
import { serveStdio } from '../../protocol/endpoint/stdio';
import { INSTRUCTIONS } from '../../protocol/mcp/instructions';
import { McpServer } from '../../protocol/mcp/mcp-server';
import { LocalMesh } from '../../mesh/local-mesh';
import { directoryAmong } from '../../mesh/routing';
import { clientNameOf, type Caller, type CatalogEntry } from '../../protocol/service';
import { readLastTools } from '../../protocol/mcp/last-tools';
import { CallDirectories } from '../../state/call-directories';
import { StateFolder } from '../../state/state-folder';
import { StatelessServer } from '../../protocol/stateless/stateless-server';
import { placeOf } from '../client';

const PARENT_CHECK_MS = 1000;
/** For the last words to the windows to leave. */
const EXIT_GRACE_MS = 200;

export async function bridge({
  session,
  without,
}: {
  session?: string;
  without?: string[];
}): Promise<void> {
  const state = new StateFolder();
  const store = new DisposableStore();
  const mesh = store.add(new LocalMesh(state, (caller) => offlineTools(state, caller)));
  mesh.watch();
  const service = mesh.router;

  const id = randomUUID();
  const place = placeOf(session);
  const caller = (name?: string, roots: readonly string[] = []): Caller => ({
    id,
    name: clientNameOf(name),
    without,
    ...place,
    directory: directoryAmong(mesh.roster.members, place.directory, roots),
  });
  const calls = new CallDirectories(state);
  const options = { service, instructions: INSTRUCTIONS, calls, agentPid: process.ppid };
  const server = new McpServer({ ...options, caller, asksForRoots: 'if offered' });
  const stateless = store.add(new StatelessServer(options));
  store.defer(() => service.endClient(id));
  store.defer(() => void server.close());

  const exit = (): void => {
    store.dispose();
    process.stdin.destroy();
    setTimeout(() => process.exit(0), EXIT_GRACE_MS).unref();
  };
  process.stdin.on('end', exit).on('error', exit);
  process.on('SIGINT', exit).on('SIGTERM', exit);
  onParentExit(exit);
  await server.connect(serveStdio(stateless, caller), () => {
    store.add(service.onDidChangeTools(() => server.notifyToolsChanged()));
    store.add(server.subscribe());
  });
}

/** Some clients read the list once only, so one that starts before the editor must get one too. */
async function offlineTools(state: StateFolder, { without = [] }: Caller): Promise<CatalogEntry[]> {
  const known = readLastTools(state).filter(({ provider }) => !without.includes(provider));
  const listings =
    known.length > 0
      ? known.map(({ listing }) => listing)
      : (await import('../core-listings')).coreListings();
  return listings.map((listing) => ({ listing, listed: true, ownsSessionId: false }));
}

/** Another process may hold our stdin open, and no event tells of a parent's death. */
function onParentExit(listener: () => void): void {
  const parent = process.ppid;
  // Windows gives an orphan no new parent.
  const hasEnded = (): boolean =>
    process.platform === 'win32' ? processHasEnded(parent) : process.ppid !== parent;
  setInterval(() => hasEnded() && listener(), PARENT_CHECK_MS).unref();
}
