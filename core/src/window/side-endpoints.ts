import type { SideEndpoint, SideEndpointOptions } from '@vscode-mcp/api';
import { DisposableStore } from '@vscode-mcp/base';
import { inject, Lifecycle, scoped } from 'tsyringe';
import { Clients } from './clients/clients';
import { Notifications } from './clients/notifications';
import { Endpoint } from '../protocol/endpoint/endpoint';
import { SocketClients } from '../protocol/endpoint/socket-clients';
import { checkTool, type ToolOwner } from './registry/registered-tool';
import { LocalServices } from './serving/local-service';
import { newSecret } from '../state/secrets';

/** Opens providers' own endpoints. Each knows its fixed tools, and has no way to the registry. */
@scoped(Lifecycle.ContainerScoped)
export class SideEndpoints {
  constructor(@inject(LocalServices) private readonly services: LocalServices) {}

  async open(owner: ToolOwner, options: SideEndpointOptions): Promise<SideEndpoint> {
    const tools = options.tools.map((tool) => checkTool(tool, owner));
    const store = new DisposableStore();
    const clients = store.add(new Clients());
    const notifications = new Notifications();
    const service = this.services.create({
      clients,
      notifications,
      isConfined: options.auth === 'none',
      tools: {
        list: async () => tools,
        find: async (name) => tools.find(({ listing }) => listing.name === name),
      },
    });
    const token = options.auth === 'none' ? undefined : newSecret();
    const { webSocket } = options;
    const sockets =
      webSocket && store.add(new SocketClients(service, webSocket.tokenHeader, token));
    const endpoint = store.add(
      new Endpoint({
        service,
        token: token ?? null,
        needsHandshake: true,
        onUpgrade: sockets?.upgrade,
      }),
    );
    await endpoint.listenNear(options.preferredPort);
    return {
      port: endpoint.port,
      token,
      publish: (method, params) => notifications.publish({ method, params }),
      notify: (clientId, method, params) => notifications.notify(clientId, { method, params }),
      onDidConnectClient: clients.onDidConnect,
      onDidDisconnectClient: clients.onDidDisconnect,
      onDidEndClient: clients.onDidEnd,
      dispose: () => store.dispose(),
    };
  }
}
