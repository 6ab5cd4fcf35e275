// The one place where the core is wired. A class that is `@scoped` is made once for each window.
import 'reflect-metadata/lite';
import type { Disposable } from '@vscode-mcp/api';
import { DisposableStore } from '@vscode-mcp/base';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { container } from 'tsyringe';
import { Mesh } from '../mesh/mesh';
import { Clients } from './clients/clients';
import { Pause } from './decisions/pause';
import { WindowIdentity } from './identity';
import { PageWatch } from './page-watch';
import { Pipeline } from './pipeline/pipeline';
import { Policy } from './pipeline/policy';
import { PORTS, type Ports } from './ports';
import { ProviderApi } from './provider-api';
import { Activity } from './record/activity';
import { Registry } from './registry/registry';
import { WindowService } from './serving/window-service';
import { ThisWindow } from './this-window';
import { coreTools } from './tools/core-tools';
import { Trial } from './trial/trial';
import { WindowEndpoint } from './window-endpoint';

/** One window's core, as the host extension sees it. */
export interface Runtime {
  readonly identity: WindowIdentity;
  readonly api: ProviderApi;
  readonly registry: Registry;
  readonly policy: Policy;
  readonly pause: Pause;
  readonly activity: Activity;
  readonly clients: Clients;
  readonly mesh: Mesh;
  /** Lets clients in. `onListening` runs before any of them can find the window. */
  start(onListening?: (port: number) => void): Promise<void>;
  /** Answers every open call, while its connection is still there. Await it before disposing. */
  endCalls(): Promise<void>;
}

/** Builds one window's core. Nothing touches the disk or the network before `runtime.start`. */
export function createRuntime(ports: Ports): { runtime: Runtime } & Disposable {
  const scope = container.createChildContainer().registerInstance(PORTS, ports);
  // tsyringe would dispose a dependency before its dependent, so we keep the order ourselves.
  const store = new DisposableStore();
  const identity = store.add(scope.resolve(WindowIdentity));
  const clients = store.add(scope.resolve(Clients));
  const pause = store.add(scope.resolve(Pause));
  const activity = store.add(scope.resolve(Activity));
  const api = store.add(scope.resolve(ProviderApi));
  const endpoint = store.add(scope.resolve(WindowEndpoint));
  const mesh = store.add(new Mesh(scope.resolve(ThisWindow), ports.settings, ports.person));
  const registry = scope.resolve(Registry);
  const policy = scope.resolve(Policy);
  const page = scope.resolve(PageWatch);

  const window = scope.resolve(WindowService);
  const tools = coreTools({
    toolsOf: (clientId) => window.toolsOf(clientId),
    windows: () => mesh.windows(),
  });
  tools.push(scope.resolve(Trial).tool);
  // First, so that no other provider can take these names.
  api.v1.registerProvider(
    { id: 'vscode-mcp.host' },
    { id: 'core', label: 'Core', provideTools: () => tools },
  );

  const start: Runtime['start'] = async (onListening) => {
    pause.start();
    // The hub first: whoever finds the window's record then finds it at the hub too.
    await mesh.start();
    await endpoint.start(onListening);
    // A window that opens may be the person's replacement for this one.
    store.add(ports.state.watch('windows', () => page.ask()));
  };
  const pipeline = scope.resolve(Pipeline);
  const endCalls = (): Promise<void> => {
    pipeline.close();
    return nextTurn();
  };
  return {
    runtime: { identity, api, registry, policy, pause, activity, clients, mesh, start, endCalls },
    dispose: () => store.dispose(),
  };
}
