// Which window a call means. Never by focus, and never a guess.
import { deepestFolder, deepestHolders, inert, isInside, realPath } from '@vscode-mcp/base';
import { areTwins, checkoutOf, windowsOfWorktree } from '@vscode-mcp/base';
import { homedir } from 'node:os';
import path from 'node:path';
import type { Caller } from '../protocol/service';
import { replacementOf, type WindowInfo } from '../state/window-records';

export interface Wanted {
  /** The call's `session_id`, else the connection's pin. */
  readonly selector?: string;
  /** Inherited, so it yields to a directory that lies in another window. */
  readonly terminal?: string;
  readonly directory?: string;
}

export type Route<W> =
  | { readonly window: W }
  | {
      readonly problem: string;
      /** Where it is ambiguous. */
      readonly candidates?: readonly W[];
    };

export const NO_WINDOW =
  'No editor window is open. Ask the user to open the project in VS Code, then call again.';

/** Where desktop clients start their servers: the system's folders, and their own. */
const SYSTEM_FOLDER =
  /^[a-z]:\\($|(windows|program files( \(x86\))?|users\\[^\\]+\\appdata\\local\\(programs|anthropicclaude))(\\|$))|^\/(Applications|System|usr\/(s?bin|lib|share)|snap)(\/|$)|^\/(usr|opt)$/i;

export function route<W extends WindowInfo>(all: readonly W[], wanted: Wanted): Route<W> {
  // A window that has been replaced gets only the calls that give its id. Its terminals live on.
  const windows = all.filter((each) => each.id === wanted.selector || !replacementOf(each, all));
  const started = all.find(({ id }) => id === wanted.terminal);
  const terminal = (started && replacementOf(started, all)?.id) ?? wanted.terminal;
  return routeAmong(windows, { ...wanted, terminal });
}

function routeAmong<W extends WindowInfo>(
  windows: readonly W[],
  { selector: named, terminal, directory }: Wanted,
): Route<W> {
  if (windows.length === 0) return { problem: NO_WINDOW };
  const fail = (problem: string, choices = windows): Route<W> => ({
    problem: `${problem} Pass one of these ids as session_id:\n${describeWindows(choices)}`,
  });
  const ambiguous = (problem: string, candidates = windows): Route<W> => ({
    ...fail(problem, candidates),
    candidates,
  });
  const theOne = (matches: W[], what: string): Route<W> =>
    matches.length === 1
      ? { window: matches[0]! }
      : ambiguous(`${what} is ambiguous: it matches ${matches.length} windows.`, matches);

  const local = windows.filter(({ isLocal }) => isLocal);
  const holders =
    named === undefined && directory !== undefined ? windowsHolding(local, directory) : [];
  const isTerminals = holders.length === 0 || holders.some(({ id }) => id === terminal);
  const selector = named ?? (isTerminals ? terminal : undefined);
  if (selector !== undefined) {
    const matches = matchWindows(windows, selector);
    if (matches.length > 0) return theOne(matches, `"${inert(selector)}"`);
    return fail(
      `No open window matches "${inert(selector)}": it may have closed, or be reloading.`,
    );
  }
  if (directory !== undefined) {
    const what = `The agent's directory ${inert(directory)}`;
    if (holders.length > 0) return theOne(holders, what);
    if (!SYSTEM_FOLDER.test(directory) && !windows.some((window) => isAbove(directory, window)))
      return fail(`${what} is in no open window.`);
  }
  if (windows.length === 1) return { window: windows[0]! };
  return ambiguous(`The call is ambiguous: ${windows.length} windows are open, and it names none.`);
}

/**
 * The agent's directory: where it was started or, if that is in no window, its one root that is. A
 * client whose roots have all moved to another checkout of that repository has moved there too.
 */
export function directoryAmong(
  windows: readonly WindowInfo[],
  started: string | undefined,
  roots: readonly string[],
): string | undefined {
  const local = windows.filter(({ isLocal }) => isLocal);
  const holderOf = (folder: string): string | undefined => windowsHolding(local, folder)[0]?.id;
  if (roots.length === 0) return started;
  if (started !== undefined) {
    const [home, first, ...rest] = [started, ...roots].map((it) => checkoutOf(realPath(it)));
    if (areTwins(home, first) && rest.every((it) => it?.root === first!.root)) return roots[0];
    if (holderOf(started)) return started;
  }
  const open = roots.filter(holderOf);
  if (open.length === 0) return roots[0];
  return new Set(open.map(holderOf)).size === 1 ? open[0] : started;
}

/** By id, else by name, else by a path inside one of its folders. */
export function matchWindows<W extends WindowInfo>(windows: readonly W[], selector: string): W[] {
  const byId = windows.filter(({ id }) => id === selector);
  if (byId.length > 0) return byId;
  const byLabel = windows.filter(({ label }) => label === selector);
  return byLabel.length > 0 ? byLabel : windowsHolding(windows, selector);
}

export function describeWindows(windows: readonly WindowInfo[]): string {
  return windows
    .map(({ id, label, folders, isHub, isSilent }) => {
      const name = isSilent ? `${inert(label)} (not responding)` : inert(label);
      const place = folders.map((folder) => inert(folder, 1000)).join(', ') || 'no folder';
      return [id, name, place, isHub ? 'hub' : 'satellite'].join(' | ');
    })
    .join('\n');
}

/** A remote window may run on another system than ours. */
function pathStyleOf(absolute: string): path.PlatformPath | undefined {
  if (/^([a-z]:[/\\]|\\\\)/i.test(absolute)) return path.win32;
  return absolute.startsWith('/') ? path.posix : undefined;
}

function windowsHolding<W extends WindowInfo>(windows: readonly W[], file: string): W[] {
  const style = pathStyleOf(file);
  if (!style) return [];
  const real = realPath(file);
  const serving = windowsOfWorktree(real, windows, (it) => (it.isLocal ? it.realFolders : []));
  if (serving.length > 0) return serving;
  const holderAmong = (folders: readonly string[], inner: string): string | undefined =>
    deepestFolder(
      inner,
      folders.filter((folder) => pathStyleOf(folder) === style),
      style,
    );
  const holders = deepestHolders(windows, ({ isLocal, folders, realFolders }) =>
    isLocal ? holderAmong(realFolders, real) : holderAmong([...folders, ...realFolders], file),
  );
  // A link inside a folder may lead out of every window.
  return holders.length > 0 ? holders : windows.filter(({ folders }) => holderAmong(folders, file));
}

/** An agent started at `/`, at home or over the window's folder is in no other project. */
function isAbove(directory: string, { realFolders }: WindowInfo): boolean {
  const real = realPath(directory);
  return [realPath(homedir()), ...realFolders].some((folder) => isInside(folder, real));
}

/** The pin makes the window check that the call is its own. A directory means nothing elsewhere. */
export function callerFor({ id, isLocal }: WindowInfo, caller: Caller): Caller {
  return { ...caller, pin: id, directory: isLocal ? caller.directory : undefined };
}
