import { DisposableStore, Emitter, messageOf } from '@vscode-mcp/base';
import { inject, Lifecycle, scoped } from 'tsyringe';
import { PORTS, type Ports } from '../ports';
import { isPaused, PAUSE_FILE as FILE } from '../../state/pause-file';

/** The pause is a file, so that it holds in every window, and in those that open later. */
@scoped(Lifecycle.ContainerScoped)
export class Pause {
  private readonly store = new DisposableStore();
  private readonly changed = new Emitter();
  /** Until the file is written, or for good where it cannot be. */
  private isOnlyHere = false;

  readonly onDidChange = this.changed.event;

  constructor(@inject(PORTS) private readonly ports: Ports) {}

  get isOn(): boolean {
    return this.isOnlyHere || isPaused(this.ports.state);
  }

  /** Follows what other windows do, for the display. */
  start(): void {
    this.store.add(
      this.ports.state.watch('.', (name) => (name ?? FILE) === FILE && this.changed.fire()),
    );
    this.changed.fire();
  }

  async set(isOn: boolean): Promise<void> {
    this.isOnlyHere = isOn;
    try {
      if (isOn) await this.ports.state.writeJson(FILE, { version: 1 });
      // Also where the person resumed while it was being written.
      if (!this.isOnlyHere) this.ports.state.remove(FILE);
      this.isOnlyHere = false;
      if (!isOn && this.isOn)
        this.ports.person.warn(`Agents are still paused. Remove ${this.ports.state.pathOf(FILE)}.`);
    } catch (error) {
      this.ports.person.warn(`Only this window is paused, until it reloads: ${messageOf(error)}`);
    }
    this.changed.fire();
  }

  dispose(): void {
    this.store.dispose();
  }
}
