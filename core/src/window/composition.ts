// The one place where the core is wired. A class that is `@scoped` is made once for each window.
import 'reflect-metadata/lite';
import type { Disposable } from '@vscode-mcp/api';
import { DisposableStore } from '@vscode-mcp/base';
import { container } from 'tsyringe';
import { OWN_WINDOW } from '../mesh/hub';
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
import { Runtime } from './runtime';
import { StateFolder } from '../state/state-folder';
import { ThisWindow } from './this-window';

export interface Ports {
  readonly log: Log;
  readonly person: Person;
  readonly settings: Watched<Settings>;
  readonly workspace: Watched<Workspace>;
  readonly state: StateFolder;
}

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
  const runtime = scope.resolve(Runtime);
  const { identity, clients, pause, activity, api, endpoint, mesh } = runtime;
  for (const part of [identity, clients, pause, activity, api, endpoint, mesh]) store.add(part);
  return { runtime, dispose: () => store.dispose() };
}
