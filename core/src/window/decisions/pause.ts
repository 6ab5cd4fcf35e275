import { DisposableStore, Emitter, messageOf } from '@vscode-mcp/base';
import { inject, Lifecycle, scoped } from 'tsyringe';
import { PERSON, type Person } from '../ports';
import { isPaused, PAUSE_FILE as FILE } from '../../state/pause-file';
import { StateFolder } from '../../state/state-folder';

/** The pause is a file, so that it holds in every window, and in those that open later. */
@scoped(Lifecycle.ContainerScoped)
export class Pause {
  private readonly store = new DisposableStore();
  private readonly changed = new Emitter();
  /** Until the file is written, or for good where it cannot be. */
  private isOnlyHere = false;

  readonly onDidChange = this.changed.event;

  constructor(
    @inject(StateFolder) private readonly state: StateFolder,
    @inject(PERSON) private readonly person: Person,
  ) {}

  get isOn(): boolean {
    return this.isOnlyHere || isPaused(this.state);
  }

  /** Follows what other windows do, for the display. */
  start(): void {
    this.store.add(this.state.watch('.', (name) => (name ?? FILE) === FILE && this.changed.fire()));
    this.changed.fire();
  }

  async set(isOn: boolean): Promise<void> {
    this.isOnlyHere = isOn;
    try {
      if (isOn) await this.state.writeJson(FILE, { version: 1 });
      // Also where the person resumed while it was being written.
      if (!this.isOnlyHere) this.state.remove(FILE);
      this.isOnlyHere = false;
      if (!isOn && this.isOn)
        this.person.warn(`Agents are still paused. Remove ${this.state.pathOf(FILE)}.`);
    } catch (error) {
      this.person.warn(`Only this window is paused, until it reloads: ${messageOf(error)}`);
    }
    this.changed.fire();
  }

  dispose(): void {
    this.store.dispose();
  }
}
