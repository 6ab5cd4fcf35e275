import type { Registration, StatusItem } from '@vscode-mcp/api';
import { DisposableStore, messageOf, ownTurn } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import type { Services } from '../services';
import { listSetting } from '../settings';
import type { CompanionContext } from './companion';

const PROTOCOLS = [
  { name: 'oxio', variablePrefix: 'OXIO_IDE_', load: () => import('./oxio') },
  { name: 'gemini', variablePrefix: 'GEMINI_CLI_IDE_', load: () => import('./gemini') },
];

type Protocol = (typeof PROTOCOLS)[number];

/** Keeps the running companion protocols in step with the `companions` setting. */
export class Companions implements vscode.Disposable {
  private readonly running = new Map<Protocol, DisposableStore>();
  private readonly status = new Map<Protocol, StatusItem>();
  private readonly listener = vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration('vscode-mcp.companions')) this.applySetting();
  });

  constructor(
    private readonly extension: vscode.ExtensionContext,
    private readonly registration: Registration,
    private readonly services: Services,
  ) {
    extension.environmentVariableCollection.description =
      'Lets command-line agents find this window.';
    this.applySetting();
  }

  /** The variables stay, so that terminals restored after a reload need no relaunch. */
  dispose(): void {
    this.listener.dispose();
    for (const store of this.running.values()) store.dispose();
  }

  private applySetting(): void {
    const wanted = listSetting('companions');
    for (const protocol of PROTOCOLS) {
      if (!wanted.includes(protocol.name)) this.stop(protocol);
      else if (!this.running.has(protocol)) void this.start(protocol);
    }
  }

  private async start(protocol: Protocol): Promise<void> {
    const store = new DisposableStore();
    this.running.set(protocol, store);
    const context = this.contextFor(protocol, store);
    try {
      await ownTurn();
      await (await protocol.load()).start(context);
    } catch (error) {
      if (store.isDisposed) return;
      this.stop(protocol);
      context.warn(error);
      this.showStatus(protocol, { state: 'failed', description: messageOf(error) });
    }
  }

  private stop(protocol: Protocol): void {
    this.running.get(protocol)?.dispose();
    this.running.delete(protocol);
    const variables = this.extension.environmentVariableCollection;
    for (const [name] of [...variables]) {
      if (name.startsWith(protocol.variablePrefix)) variables.delete(name);
    }
    this.showStatus(protocol, { state: 'off', description: 'off' });
  }

  private contextFor(protocol: Protocol, store: DisposableStore): CompanionContext {
    const { workspaceState, environmentVariableCollection } = this.extension;
    const portKey = `v1.port.${protocol.name}`;
    return {
      ...this.services,
      store,
      openEndpoint: async (options) => {
        const preferredPort = workspaceState.get<number>(portKey);
        const opened = await this.registration.openEndpoint({ ...options, preferredPort });
        const { port, token } = store.add(opened);
        if (store.isDisposed) throw new Error('Turned off while it started.');
        void workspaceState.update(portKey, port);
        const description = `port ${port}${token ? '' : ', open to any local process'}`;
        this.showStatus(protocol, { state: 'ok', description });
        return opened;
      },
      setVariable: (name, value) => environmentVariableCollection.replace(name, value),
      warn: (error) =>
        this.registration.log(`${protocol.name} companion: ${messageOf(error)}`, 'warning'),
    };
  }

  private showStatus(protocol: Protocol, item: Omit<StatusItem, 'label'>): void {
    this.status.set(protocol, { label: `${protocol.name} companion`, ...item });
    this.registration.setStatus(PROTOCOLS.flatMap((each) => this.status.get(each) ?? []));
  }
}
