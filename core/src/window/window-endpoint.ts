import { DisposableStore, messageOf, SerialQueue } from '@vscode-mcp/base';
import { inject, Lifecycle, scoped } from 'tsyringe';
import { Endpoint } from '../protocol/endpoint/endpoint';
import { LinkListener } from '../mesh/link/link-listener';
import { serve } from '../mesh/link/serve';
import { INSTRUCTIONS } from '../protocol/mcp/instructions';
import { onDidChangePart, PORTS, type Ports } from './ports';
import { CallDirectories } from '../state/call-directories';
import { newSecret } from '../state/secrets';
import { recordName, removeStaleRecords, type WindowRecord } from '../state/window-records';
import { STAMP } from '../state/writers';
import { WindowIdentity } from './identity';
import { ThisWindow } from './this-window';

/** The window's own endpoint, and the record that says how to reach it. */
@scoped(Lifecycle.ContainerScoped)
export class WindowEndpoint {
  private readonly store = new DisposableStore();
  private readonly writes = new SerialQueue();

  constructor(
    @inject(ThisWindow) private readonly window: ThisWindow,
    @inject(WindowIdentity) private readonly identity: WindowIdentity,
    @inject(PORTS) private readonly ports: Ports,
  ) {}

  /** @param onListening Runs before any client can find the record. */
  async start(onListening?: (port: number) => void): Promise<void> {
    // New each time: whoever held the port in between may have been sent the old one.
    const token = newSecret();
    const { service, state, log, warnOnce } = this.window;
    const { slot } = this.identity;
    const links = this.store.add(
      new LinkListener({
        identity: slot.id,
        tokenFor: (role) => (role === 'client' ? token : undefined),
        onLink: (channel) => serve(channel, service),
        warnOnce,
      }),
    );
    const endpoint = new Endpoint({
      service,
      token,
      instructions: INSTRUCTIONS,
      calls: new CallDirectories(state),
      onUpgrade: links.upgrade,
    });
    await endpoint.listenNear(slot.port);
    const { port } = endpoint;
    this.store.add(endpoint);
    if (this.store.isDisposed) return;
    onListening?.(port);

    removeStaleRecords(state);
    this.store.defer(() => state.remove(recordName(port)));
    const update = (): void => {
      this.record(port, token).catch((error: unknown) =>
        log('error', `Could not update the window's record: ${messageOf(error)}`),
      );
    };
    this.store.add(this.window.onDidChange(update));
    this.store.add(onDidChangePart(this.ports.settings, ({ port }) => port)(update));
    await this.record(port, token);
    log('info', `Window ${slot.id} serves MCP at http://127.0.0.1:${port}/mcp`);
  }

  dispose(): void {
    this.store.dispose();
  }

  /** In turn, so that the last change is the one that stays. */
  private record(port: number, token: string): Promise<void> {
    return this.writes.take(async () => {
      const { id: sessionId, label, folders, isSilent } = this.window.info();
      const record = {
        version: 1,
        sessionId,
        label,
        folders,
        pid: process.pid,
        port,
        token,
        isSilent,
        ...STAMP,
      } satisfies WindowRecord;
      await this.identity.slot.remember({
        port,
        hubPort: this.ports.settings.value.port,
        label,
        folders,
      });
      await this.ports.state.writeJson(recordName(port), record);
      if (this.store.isDisposed) this.ports.state.remove(recordName(port));
    });
  }
}
