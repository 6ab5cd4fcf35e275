import { inject, Lifecycle, scoped } from 'tsyringe';
import { Clients } from './clients/clients';
import { Mesh } from '../mesh/mesh';
import { Policy } from './pipeline/policy';
import { Activity } from './record/activity';
import { ProviderApi } from './provider-api';
import { Registry } from './registry/registry';
import { WindowService } from './serving/window-service';
import { Pause } from './decisions/pause';
import { coreTools } from './tools/core-tools';
import { WindowIdentity } from './identity';
import { WindowEndpoint } from './window-endpoint';

/** One window's core, as the host extension sees it. */
@scoped(Lifecycle.ContainerScoped)
export class Runtime {
  constructor(
    @inject(WindowIdentity) readonly identity: WindowIdentity,
    @inject(ProviderApi) readonly api: ProviderApi,
    @inject(Registry) readonly registry: Registry,
    @inject(Policy) readonly policy: Policy,
    @inject(Pause) readonly pause: Pause,
    @inject(Activity) readonly activity: Activity,
    @inject(Clients) readonly clients: Clients,
    @inject(WindowService) window: WindowService,
    @inject(WindowEndpoint) readonly endpoint: WindowEndpoint,
    @inject(Mesh) readonly mesh: Mesh,
  ) {
    const tools = coreTools({
      toolsOf: (clientId) => window.toolsOf(clientId),
      windows: () => mesh.windows(),
    });
    // First, so that no other provider can take these names.
    api.v1.registerProvider(
      { id: 'vscode-mcp.host' },
      { id: 'core', label: 'Core', provideTools: () => tools },
    );
  }

  /** Lets clients in. `onListening` runs before any of them can find the window. */
  async start(onListening?: (port: number) => void): Promise<void> {
    this.pause.start();
    // The hub first: whoever finds the window's record then finds it at the hub too.
    await this.mesh.start();
    await this.endpoint.start(onListening);
  }
}
