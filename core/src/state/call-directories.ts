// Where an agent stands as it makes each call. Its hook knows that and MCP does not carry it, so the
// hook leaves a note here before the call, and whoever takes the call reads it.
import { areTwins, attempt, checkoutOf, isObject, realPath, sha256 } from '@vscode-mcp/base';
import { statSync } from 'node:fs';
import path from 'node:path';
import type { StateFolder } from './state-folder';

/** One call, as its hook and its receiver can both name it. */
export interface NotedCall {
  /** The id that the model gave it, where the client passes that on. */
  readonly id?: string;
  readonly input: unknown;
  /** The agent's process: the parent of its hooks and of its bridge. Unknown over HTTP. */
  readonly agentPid?: number;
}

const FOLDER = 'calls';
const MAX_NOTES = 200;
/** A client may ask its user between the hook and the call, and they may have gone home. */
const MAX_AGE_MS = 3 * 24 * 3_600_000;

export class CallDirectories {
  constructor(private readonly state: StateFolder) {}

  /** Also clears away old notes: no hook tells of the end of a call that the person refused. */
  async note(call: NotedCall, directory: string): Promise<void> {
    await this.state.writeJson(nameOf(call, directory), { version: 1, directory });
    const notes = this.state
      .list(FOLDER)
      .map((name) => ({ name, at: attempt(() => statSync(this.state.pathOf(name)).mtimeMs) ?? 0 }))
      .sort((a, b) => b.at - a.at);
    for (const [index, { name, at }] of notes.entries())
      if (index >= MAX_NOTES || at < Date.now() - MAX_AGE_MS) this.state.remove(name);
  }

  forget(call: NotedCall, directory: string): void {
    this.state.remove(nameOf(call, directory));
  }

  /**
   * The directory that a call is meant for. Only a move to another checkout counts: an agent that
   * steps into some other folder still means its project.
   * @param started Where the agent was when it connected.
   * @throws If the call may come from either of two checkouts.
   */
  directoryOf(call: NotedCall, started: string | undefined): string | undefined {
    const noted = this.notesOf(call).flatMap((name) => {
      const { version, directory } = this.state.readJson(name) ?? {};
      const isValid = version === 1 && typeof directory === 'string' && path.isAbsolute(directory);
      return isValid ? directory : [];
    });
    if (noted.length === 0) return started;
    const home = started === undefined ? undefined : checkoutOf(realPath(started));
    const places = new Map(
      noted.map((directory) => {
        const own = checkoutOf(realPath(directory));
        const hasMoved = home ? areTwins(home, own) : own?.isWorktree;
        return hasMoved ? [own!.root, directory] : [undefined, started];
      }),
    );
    if (places.size === 1) return [...places.values()][0];
    throw new Error(
      `Nothing was done: the same call is under way in ${[...new Set(noted)].join(' and in ')}, and your client does not say which this is. Call again with other arguments, such as absolute paths.`,
    );
  }

  /** By its id, else by its arguments, which are evidence only if they come from the same process. */
  private notesOf(call: NotedCall): string[] {
    const names = this.state.list(FOLDER).filter((name) => name.endsWith('.json'));
    if (names.length === 0) return [];
    const withKey = (key: string): string[] => names.filter((name) => name.includes(key));
    const byId = call.id === undefined ? [] : withKey(keyOf(call.id));
    const byContent = call.agentPid === undefined ? [] : withKey(keyOf(contentOf(call)));
    const byBoth = byId.filter((name) => byContent.includes(name));
    return [byBoth, byId].find((found) => found.length > 0) ?? byContent;
  }
}

/** All that a note is looked up by is in its name, hashed, so a look-up reads no other note. */
function nameOf(call: NotedCall, directory: string): string {
  return `${FOLDER}/${[call.id ?? '', contentOf(call), directory].map(keyOf).join('-')}.json`;
}

function keyOf(text: string): string {
  return sha256(text).slice(0, 20);
}

/** A client need not keep the order of the arguments. */
function contentOf({ agentPid, input }: NotedCall): string {
  return JSON.stringify([agentPid, input ?? {}], (_key, value: unknown) =>
    isObject(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}
