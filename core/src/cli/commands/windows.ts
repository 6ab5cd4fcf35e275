import { knownWindows } from '../../mesh/known-windows';
import { describeWindows, NO_WINDOW } from '../../mesh/routing';
import { StateFolder } from '../../state/state-folder';
import { print, printJson } from '../output';

export function windows({ json }: { json?: boolean }): void {
  const open = knownWindows(new StateFolder());
  if (json) {
    printJson(
      open.map(({ id, label, folders, isHub, isLocal }) => ({
        sessionId: id,
        label,
        folders,
        role: isHub ? 'hub' : 'satellite',
        remote: !isLocal,
      })),
    );
  }
  if (open.length === 0) throw new Error(NO_WINDOW);
  if (!json) print(describeWindows(open));
}
