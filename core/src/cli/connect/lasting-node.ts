// An editor's package may keep its program, which is our Node, at a path that does not last.
import { existsSync } from 'node:fs';

const SNAP_REVISION = /^(.*\/snap\/[^/]+\/)x?\d+\//;
/** Only programs inside a Flatpak see this folder, and they do not see the system's own Node. */
const IN_FLATPAK = /^\/app\//;
/** A mounted or unpacked AppImage, and an application that macOS runs from a random place. */
const WHILE_RUNNING = /\/(\.mount_[^/]+|appimage_extracted_[^/]+|AppTranslocation)\//;

/**
 * What the launcher should try, in order.
 * @param earlier What it tries first now, such as the Node that ran `setup`.
 * @param findOther Looks for a Node that is not the editor's.
 */
export async function lastingNodes(
  own: string,
  earlier: string | undefined,
  findOther: () => Promise<string | undefined>,
  exists: (file: string) => boolean = existsSync,
): Promise<string[]> {
  const current = (file: string): string => {
    const linked = file.replace(SNAP_REVISION, '$1current/');
    return exists(linked) ? linked : file;
  };
  if (lasts(own)) return [current(own)];
  const isKept = earlier && lasts(earlier) && (IN_FLATPAK.test(own) || exists(earlier));
  const other = isKept ? earlier : await findOther();
  return other && lasts(other) ? [current(other), own] : [own];
}

function lasts(file: string): boolean {
  return !IN_FLATPAK.test(file) && !WHILE_RUNNING.test(file);
}
