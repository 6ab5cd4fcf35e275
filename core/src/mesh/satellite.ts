import { sha256 } from '@vscode-mcp/base';
import type { Channel } from './link/channel';
import { FROZEN_MS, Heartbeat } from './link/heartbeat';
import { serve } from './link/serve';
import type { OwnWindow } from './hub';

/** Offers this window to the hub at the other end, until the link closes. */
export function joinHub(channel: Channel, own: OwnWindow, machineKey: string): void {
  const served = serve(channel, own.service);
  const register = (): void => {
    const { id, label, folders, realFolders, isSilent } = own.info();
    const key = sha256(`${machineKey} ${id}`);
    channel.notify('register', {
      id,
      label: label.slice(0, 1000),
      folders,
      realFolders,
      isSilent,
      key,
    });
  };
  register();
  const changes = own.onDidChange(register);
  channel.onDidClose(() => changes.dispose());

  // A dead tunnel can look open for ever. Running calls are worth more patience.
  new Heartbeat(channel, own.timeoutMs, (silentMs) => {
    const limitMs = Math.max(FROZEN_MS, served.isBusy() ? own.timeoutMs() : 0);
    if (silentMs >= limitMs) channel.close('the hub has gone silent');
  });
}
