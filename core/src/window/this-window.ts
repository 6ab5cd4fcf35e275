import type { Event } from '@vscode-mcp/api';
import { inject, Lifecycle, scoped } from 'tsyringe';
import type { OwnWindow } from '../mesh/hub';
import { PORTS, type Log, type Ports } from './ports';
import type { ToolService } from '../protocol/service';
import { WindowService } from './serving/window-service';
import { Pause } from './decisions/pause';
import type { StateFolder } from '../state/state-folder';
import type { WindowInfo } from '../state/window-records';
import { WindowIdentity } from './identity';
import { PageWatch } from './page-watch';

/** All that the mesh knows of the window that it runs in. */
@scoped(Lifecycle.ContainerScoped)
export class ThisWindow implements OwnWindow {
  private readonly warnings = new Set<string>();

  readonly service: ToolService;
  readonly state: StateFolder;
  readonly log: Log;
  readonly onDidChange: Event<void>;

  constructor(
    @inject(WindowService) window: WindowService,
    @inject(WindowIdentity) private readonly identity: WindowIdentity,
    @inject(PORTS) private readonly ports: Ports,
    @inject(Pause) private readonly pause: Pause,
    @inject(PageWatch) private readonly page: PageWatch,
  ) {
    this.service = window.service;
    this.state = ports.state;
    this.log = ports.log;
    this.onDidChange = (listener) => {
      const both = [ports.workspace.onDidChange(listener), page.onDidChange(listener)];
      return { dispose: () => both.forEach((each) => each.dispose()) };
    };
  }

  readonly info = (): WindowInfo => ({
    ...this.identity.info,
    isSilent: this.page.isSilent || undefined,
  });
  readonly isPaused = (): boolean => this.pause.isOn;
  readonly timeoutMs = (): number => this.ports.settings.value.satelliteTimeoutMs;
  readonly warnOnce = (message: string): void => {
    if (!this.warnings.has(message)) this.ports.person.warn(message);
    this.warnings.add(message);
  };
}
