import { inert } from '@vscode-mcp/base';
import { inject, Lifecycle, scoped } from 'tsyringe';
import { localWindow } from '../mesh/known-windows';
import { matchWindows } from '../mesh/routing';
import { PORTS, type Ports, type Workspace } from './ports';
import type { WindowInfo } from '../state/window-records';
import { WindowSlot } from '../state/window-slot';

/** Which window this is. */
@scoped(Lifecycle.ContainerScoped)
export class WindowIdentity {
  private claimed?: WindowSlot;
  private described?: { workspace: Workspace; info: WindowInfo };

  constructor(@inject(PORTS) private readonly ports: Ports) {}

  get slot(): WindowSlot {
    return (this.claimed ??= WindowSlot.claim(
      this.ports.state,
      this.ports.workspace.value.folders[0]?.path,
    ));
  }

  get info(): WindowInfo {
    const workspace = this.ports.workspace.value;
    if (this.described?.workspace !== workspace) {
      const folders = workspace.folders.map(({ path }) => path);
      this.described = { workspace, info: localWindow(this.slot.id, workspace.label, folders) };
    }
    return this.described.info;
  }

  /** @throws If a `session_id` is given and does not name this window. */
  assertMeant(sessionId: unknown): void {
    if (sessionId === undefined) return;
    if (typeof sessionId !== 'string') throw new Error('"session_id" must be a string.');
    const { info } = this;
    if (matchWindows([info], sessionId).length > 0) return;
    throw new Error(
      `"${inert(sessionId)}" is not this window. This endpoint serves only ${info.id} (${inert(info.label)}); reach other windows through the hub or "vscode-mcp bridge".`,
    );
  }

  dispose(): void {
    this.claimed?.dispose();
  }
}
