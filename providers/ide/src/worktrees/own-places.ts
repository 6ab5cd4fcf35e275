import type { FilePosition } from '../symbols/places';
import { inOtherCheckout } from '../workspace/checkouts';

/** A worktree inside the main checkout rightly uses what is installed there. */
const INSTALLED = /[\\/](node_modules|site-packages)[\\/]/;

export const LEADS_ELSEWHERE =
  "the language server takes this for a name that another checkout of the repository declares. The project's configuration or links join the two. Try find_in_files";

/** Tells the places that belong in an answer about this file. A server that has read two checkouts mixes them. */
export function inCheckoutOf(subject: string): (place: FilePosition) => boolean {
  const isForeign = inOtherCheckout(subject);
  return ({ uri: { scheme, fsPath } }) =>
    scheme !== 'file' || INSTALLED.test(fsPath) || !isForeign(fsPath);
}
