// The one place where the core is wired.
import 'reflect-metadata/lite';
import type { Disposable } from '@vscode-mcp/api';
import { DisposableStore } from '@vscode-mcp/base';
import { container, Lifecycle, type InjectionToken } from 'tsyringe';
import { Clients } from './clients/clients';
import { Notifications } from './clients/notifications';
import { OWN_WINDOW } from '../mesh/hub';
import { Mesh } from '../mesh/mesh';
import { Pipeline } from './pipeline/pipeline';
import { Policy } from './pipeline/policy';
import { PrivateFiles } from './files/private-files';
import { ProtectedFiles } from './files/protected-files';
import {
  LOG,
  PERSON,
  SETTINGS,
  WORKSPACE,
  type Log,
  type Person,
  type Settings,
  type Watched,
  type Workspace,
} from './ports';
import { Activity } from './record/activity';
import { Consents } from './decisions/consents';
import { ProviderApi } from './provider-api';
import { Registry } from './registry/registry';
import { Runtime } from './runtime';
import { LastTools } from './serving/last-tools';
import { LocalServices } from './serving/local-service';
import { WindowResourcesAndPrompts } from './serving/window-resources';
import { WindowService } from './serving/window-service';
import { Decisions } from './decisions/decisions';
import { Pause } from './decisions/pause';
import { StateFolder } from '../state/state-folder';
import { WindowIdentity } from './identity';
import { SideEndpoints } from './side-endpoints';
import { ThisWindow } from './this-window';
import { WindowEndpoint } from './window-endpoint';

export interface Ports {
  readonly log: Log;
  readonly person: Person;
  readonly settings: Watched<Settings>;
  readonly workspace: Watched<Workspace>;
  readonly state: StateFolder;
}

const PARTS: readonly (new (...dependencies: never[]) => object)[] = [
  Activity,
  Clients,
  Consents,
  Decisions,
  LastTools,
  LocalServices,
  Mesh,
  Notifications,
  Pause,
  Pipeline,
  Policy,
  PrivateFiles,
  ProtectedFiles,
  ProviderApi,
  Registry,
  Runtime,
  SideEndpoints,
  ThisWindow,
  WindowEndpoint,
  WindowIdentity,
  WindowResourcesAndPrompts,
  WindowService,
];

/** Builds one window's core. Nothing touches the disk or the network before `runtime.start`. */
export function createRuntime(ports: Ports): { runtime: Runtime } & Disposable {
  const scope = container.createChildContainer();
  scope.registerInstance(LOG, ports.log);
  scope.registerInstance(PERSON, ports.person);
  scope.registerInstance(SETTINGS, ports.settings);
  scope.registerInstance(WORKSPACE, ports.workspace);
  scope.registerInstance(StateFolder, ports.state);
  scope.register(OWN_WINDOW, { useToken: ThisWindow });

  // tsyringe would dispose a dependency before its dependent, so we keep the order ourselves.
  const store = new DisposableStore();
  for (const part of PARTS as readonly (new () => Partial<Disposable>)[]) {
    const token: InjectionToken<Partial<Disposable>> = part;
    scope.register(token, { useClass: part }, { lifecycle: Lifecycle.ContainerScoped });
    const track = (_: unknown, built: unknown): void =>
      store.defer(() => (built as Partial<Disposable>).dispose?.());
    scope.afterResolution(token, track, { frequency: 'Once' });
  }
  return { runtime: scope.resolve(Runtime), dispose: () => store.dispose() };
}
