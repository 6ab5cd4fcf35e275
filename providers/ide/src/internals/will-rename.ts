// Language servers update imports in `onWillRenameFiles`. The editor fires that only for its own
// renames, and then asks the person in a modal dialog and leaves the files unsaved. So we fire it.
import * as vscode from 'vscode';

interface WillRenameEmitter {
  fireAsync(
    event: Pick<vscode.FileWillRenameEvent, 'files'>,
    token: vscode.CancellationToken,
    join: (pending: PromiseLike<unknown>) => Promise<void>,
  ): Promise<void>;
}

/** Each extension's edit for the rename, which is not made. None where the event is out of reach. */
export async function editsBeforeRename(
  oldUri: vscode.Uri,
  newUri: vscode.Uri,
): Promise<vscode.WorkspaceEdit[]> {
  const edits: vscode.WorkspaceEdit[] = [];
  const source = new vscode.CancellationTokenSource();
  await findEmitter()?.fireAsync({ files: [{ oldUri, newUri }] }, source.token, async (pending) => {
    const edit = await pending;
    if (edit instanceof vscode.WorkspaceEdit) edits.push(edit);
  });
  source.dispose();
  return edits;
}

export function reachesWillRename(): boolean {
  return findEmitter() !== undefined;
}

/** It is the emitter whose `event` is read when a listener is added. */
function findEmitter(): WillRenameEmitter | undefined {
  const shared = vscode.EventEmitter.prototype;
  const original = Object.getOwnPropertyDescriptor(shared, 'event');
  if (!original?.get || !original.configurable) return undefined;
  const emitters: object[] = [];
  Object.defineProperty(shared, 'event', {
    ...original,
    get(this: object): unknown {
      emitters.push(this);
      return original.get!.call(this);
    },
  });
  try {
    vscode.workspace.onWillRenameFiles(() => undefined).dispose();
  } finally {
    Object.defineProperty(shared, 'event', original);
  }
  return emitters.find((emitter): emitter is WillRenameEmitter => 'fireAsync' in emitter);
}
