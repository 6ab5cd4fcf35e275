import type { API, Provider, Registration } from '@vscode-mcp/api';
import { DisposableStore, Emitter, inert } from '@vscode-mcp/base';
import { inject, Lifecycle, scoped } from 'tsyringe';
import { Clients } from './clients/clients';
import { Notifications } from './clients/notifications';
import { PrivateFiles } from './files/private-files';
import { ProtectedFiles } from './files/protected-files';
import { Followers } from './pipeline/followers';
import { Activity } from './record/activity';
import { PORTS, type Ports } from './ports';
import { LocalServices } from './serving/local-service';
import { openSideEndpoint } from './side-endpoints';
import { Consents } from './decisions/consents';
import { Registry } from './registry/registry';

const MAX_LOG_LINE = 4000;

/** Version 1 of the provider API: a thin adapter over the window's private parts. */
@scoped(Lifecycle.ContainerScoped)
export class ProviderApi {
  private readonly registrations = new Set<DisposableStore>();
  private readonly statusChanged = new Emitter();

  readonly onDidChangeStatus = this.statusChanged.event;
  readonly v1: API = Object.freeze({ registerProvider: this.register.bind(this) });

  constructor(
    @inject(Registry) private readonly registry: Registry,
    @inject(Clients) private readonly clients: Clients,
    @inject(Consents) private readonly consents: Consents,
    @inject(Notifications) private readonly notifications: Notifications,
    @inject(PrivateFiles) private readonly privateFiles: PrivateFiles,
    @inject(ProtectedFiles) private readonly protectedFiles: ProtectedFiles,
    @inject(LocalServices) private readonly services: LocalServices,
    @inject(Followers) private readonly followers: Followers,
    @inject(Activity) private readonly activity: Activity,
    @inject(PORTS) private readonly ports: Ports,
  ) {}

  dispose(): void {
    for (const registration of this.registrations) registration.dispose();
  }

  private register(extension: { readonly id: string }, provider: Provider): Registration {
    if (typeof extension?.id !== 'string') {
      throw new Error('Pass context.extension as the first argument of registerProvider.');
    }
    const store = new DisposableStore();
    const { entry } = store.add(this.registry.add(provider, extension.id));
    this.registrations.add(store);
    store.defer(() => this.registrations.delete(store));
    store.defer(() => this.notifications.withdraw(entry.id));
    const consentScope = `${extension.id}/${entry.id}`;

    return {
      dispose: () => store.dispose(),
      log: (message, level = 'info', source = entry.id) =>
        this.ports.log(level, `[${inert(source)}] ${inert(String(message), MAX_LOG_LINE)}`),
      publish: (method, params) => {
        if (!store.isDisposed) this.notifications.publish({ method, params }, entry.id);
      },
      setStatus: (items) => {
        entry.status = [...items];
        this.statusChanged.fire();
      },
      showNotice: (...notice) => this.ports.person.showNotice(...notice),
      requestConsent: (request) => this.consents.request(consentScope, request),
      hasConsent: (key, part) => this.consents.hasPart(consentScope, key, part),
      forgetRefusals: () => this.consents.forgetRefusals(consentScope),
      protect: (globs) => store.add(this.protectedFiles.add(globs)),
      isPrivate: this.privateFiles.has,
      onDidEndClient: (listener) => store.add(this.clients.onDidEnd(listener)),
      onDidDisconnectClient: (listener) => store.add(this.clients.onDidDisconnect(listener)),
      isConnected: ({ id }) => this.clients.connected.some((client) => client.id === id),
      followCalls: (follower) => {
        const following = store.add(new DisposableStore());
        following.add(this.followers.add(entry.id, follower));
        if (follower.undos) following.add(this.activity.undos.addLog(follower.undos));
        return following;
      },
      recordAction: ({ name, summary, edits }) => this.activity.addAction(name, summary, edits),
      openEndpoint: async (options) =>
        store.add(await openSideEndpoint(this.services, entry, options)),
    };
  }
}
