import type { Event } from '@vscode-mcp/api';
import { inject, Lifecycle, scoped } from 'tsyringe';
import type { OwnWindow } from '../mesh/hub';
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
import type { ToolService } from '../protocol/service';
import { WindowService } from './serving/window-service';
import { Pause } from './decisions/pause';
import { StateFolder } from '../state/state-folder';
import type { WindowInfo } from '../state/window-records';
import { WindowIdentity } from './identity';

/** All that the mesh knows of the window that it runs in. */
@scoped(Lifecycle.ContainerScoped)
export class ThisWindow implements OwnWindow {
  private readonly warnings = new Set<string>();

  readonly service: ToolService;
  readonly onDidChange: Event<void>;

  constructor(
    @inject(WindowService) window: WindowService,
    @inject(WindowIdentity) private readonly identity: WindowIdentity,
    @inject(StateFolder) readonly state: StateFolder,
    @inject(SETTINGS) private readonly settings: Watched<Settings>,
    @inject(WORKSPACE) workspace: Watched<Workspace>,
    @inject(PERSON) private readonly person: Person,
    @inject(Pause) private readonly pause: Pause,
    @inject(LOG) readonly log: Log,
  ) {
    this.service = window.service;
    this.onDidChange = workspace.onDidChange;
  }

  readonly info = (): WindowInfo => this.identity.info;
  readonly isPaused = (): boolean => this.pause.isOn;
  readonly timeoutMs = (): number => this.settings.value.satelliteTimeoutMs;
  readonly warnOnce = (message: string): void => {
    if (!this.warnings.has(message)) this.person.warn(message);
    this.warnings.add(message);
  };
}
