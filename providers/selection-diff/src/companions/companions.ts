import type { Registration, StatusItem } from '@vscode-mcp/api';
import { DisposableStore, messageOf } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import type { Services } from '../services';
import { wantedCompanions } from '../settings';
import type { CompanionContext } from './companion';

interface Protocol {
  readonly name: string;
  readonly variablePrefix: string;
  /** The id of the vendor's extension, which the companion makes way for. */
  readonly vendors?: string;
  load(): Promise<{ start(context: CompanionContext): Promise<void> }>;
}

const PROTOCOLS: Protocol[] = [
  {
    name: 'claude',
    variablePrefix: 'CLAUDE_CODE_',
    vendors: 'anthropic.claude-code',
    load: () => import('./claude'),
  },
  { name: 'oxio', variablePrefix: 'OXIO_IDE_', load: () => import('./oxio') },
  { name: 'gemini', variablePrefix: 'GEMINI_CLI_IDE_', load: () => import('./gemini') },
];

/** Keeps the running companion protocols in step with the `companions` setting. */
export class Companions implements vscode.Disposable {
  private readonly running = new Map<Protocol, DisposableStore>();
  private readonly status = new Map<Protocol, StatusItem>();
  private readonly listener = vscode.Disposable.from(
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('vscode-mcp.companions')) this.applySetting();
    }),
    vscode.extensions.onDidChange(() => this.applySetting()),
  );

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
    const wanted = wantedCompanions();
    for (const protocol of PROTOCOLS) {
      if (!wanted.includes(protocol.name)) this.stop(protocol);
      else if (protocol.vendors && vscode.extensions.getExtension(protocol.vendors)) {
        this.stop(protocol, `off, as ${protocol.vendors} is enabled`);
      } else if (!this.running.has(protocol)) void this.start(protocol);
    }
  }

  private async start(protocol: Protocol): Promise<void> {
    const store = new DisposableStore();
    this.running.set(protocol, store);
    const context = this.contextFor(protocol, store);
    try {
      await (await protocol.load()).start(context);
    } catch (error) {
      if (store.isDisposed) return;
      this.stop(protocol);
      context.warn(error);
      this.showStatus(protocol, { state: 'failed', description: messageOf(error) });
    }
  }

  private stop(protocol: Protocol, description = 'off'): void {
    this.running.get(protocol)?.dispose();
    this.running.delete(protocol);
    const variables = this.extension.environmentVariableCollection;
    for (const [name] of [...variables]) {
      if (name.startsWith(protocol.variablePrefix)) variables.delete(name);
    }
    this.showStatus(protocol, { state: 'off', description });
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
        const description = `port ${port}${token ? '' : ', open to your own programs'}`;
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
