import { sha256 } from '@vscode-mcp/base';

/** The editor's own client adds a prefix, and cuts at 64. */
export const MAX_NAME_LENGTH = 46;
const HASH_LENGTH = 6;

export interface NameClaim {
  readonly id: string;
  readonly name: string;
  /** Missing while its tools are not known. */
  readonly toolNames?: readonly string[];
}

const clean = (text: string): string => text.replace(/[^A-Za-z0-9_-]/gu, '_');

/**
 * For each server, its tools' public names by their own. On a clash the earlier server keeps the
 * plain name, also while it is still starting: a name must not move from one server to another.
 */
export function nameTools(servers: readonly NameClaim[]): Map<string, string>[] {
  const taken = new Set<string>();
  const reserved: string[] = [];
  return servers.map(({ id, name: server, toolNames }) => {
    const prefix = `mcp__${clean(server)}__`;
    if (!toolNames) reserved.push(prefix);
    const isFree = (name: string): boolean =>
      name.length <= MAX_NAME_LENGTH && !taken.has(name) && !reserved.includes(prefix);

    const names = new Map<string, string>();
    for (const tool of inOrderOfClaim(toolNames ?? [])) {
      const plain = prefix + clean(tool);
      let name = isFree(plain) ? plain : hashed(plain, [server, tool]);
      for (let round = 0; taken.has(name); round++) name = hashed(plain, [id, tool, round]);
      taken.add(name);
      names.set(tool, name);
    }
    return names;
  });
}

/** Whether a server of this name could have given a tool this public name. */
export function mayBeToolOf(server: string, toolName: string): boolean {
  return toolName.startsWith(`mcp__${clean(server)}__`.slice(0, MAX_NAME_LENGTH - HASH_LENGTH - 1));
}

/** Names that need no cleaning come first. The order of the server's list does not matter. */
function inOrderOfClaim(names: readonly string[]): string[] {
  const sorted = [...names].sort();
  return [true, false].flatMap((exact) =>
    sorted.filter((name) => (clean(name) === name) === exact),
  );
}

function hashed(name: string, identity: unknown[]): string {
  const hash = sha256(JSON.stringify(identity));
  return `${name.slice(0, MAX_NAME_LENGTH - HASH_LENGTH - 1)}_${hash.slice(0, HASH_LENGTH)}`;
}
