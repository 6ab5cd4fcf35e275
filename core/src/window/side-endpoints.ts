import type { SideEndpoint, SideEndpointOptions } from '@vscode-mcp/api';
import { DisposableStore } from '@vscode-mcp/base';
import { Clients } from './clients/clients';
import { Notifications } from './clients/notifications';
import { Endpoint } from '../protocol/endpoint/endpoint';
import { SocketClients } from '../protocol/endpoint/socket-clients';
import { checkTool, type ToolOwner } from './registry/registered-tool';
import type { LocalServices } from './serving/local-service';
import { newSecret } from '../state/secrets';

/** Opens a provider's own endpoint. It knows its fixed tools, and has no way to the registry. */
export async function openSideEndpoint(
  services: LocalServices,
  owner: ToolOwner,
  options: SideEndpointOptions,
): Promise<SideEndpoint> {
  const tools = options.tools.map((tool) => checkTool(tool, owner));
  const store = new DisposableStore();
  const clients = store.add(new Clients());
  const notifications = new Notifications();
  const service = services.create({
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
  const sockets = webSocket && store.add(new SocketClients(service, webSocket.tokenHeader, token));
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
