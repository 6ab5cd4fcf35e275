import { messageOf } from '@vscode-mcp/kit';
import type { JsonObject } from '../json';
import { isDisabled, parseEntry, type Target } from './entry';
import { isOwnTarget, OWN_SERVER_NOTE, type OwnAddresses } from './own-server';
import { Variables, type Scope } from './variables';

export interface Folder {
  readonly name: string;
  readonly path: string;
}

export interface Source {
  /** How a person would name it. */
  readonly label: string;
  /** Missing for the user's own setting, which alone needs no consent. */
  readonly file?: string;
  readonly folder?: Folder;
  readonly servers: JsonObject;
}

export interface Runnable {
  readonly kind: 'run';
  /** With variables unexpanded: what is shown and consented to. */
  readonly written: Target;
  readonly resolved: Target;
  readonly ignoredFields: readonly string[];
  readonly redact: (text: string) => string;
}

export type Plan = Runnable | { readonly kind: 'off' | 'failed'; readonly reason: string };

export interface Definition {
  /** Unique in the window, where two folders may each have a server of one name. */
  readonly id: string;
  readonly name: string;
  readonly source: Source;
  readonly plan: Plan;
  /** Differs whenever something else would run. It holds no variable's value. */
  readonly fingerprint: string;
}

export type Surroundings = Omit<Scope, 'folder'> & OwnAddresses;

/**
 * One definition per server, in the order of their claim to a tool name.
 * @param files Folder by folder, and the weaker first within each.
 */
export function defineServers(
  setting: Source,
  files: readonly Source[],
  surroundings: Surroundings,
): Definition[] {
  const winners = new Map<string, { name: string; source: Source }>();
  for (const source of [setting, ...files]) {
    for (const name of Object.keys(source.servers).sort()) {
      if (source.file && Object.hasOwn(setting.servers, name)) continue;
      winners.set(JSON.stringify([source.file && source.folder?.path, name]), { name, source });
    }
  }
  return [...winners].map(([id, { name, source }]) => {
    const plan = planFor(source.servers[name], source.folder, surroundings);
    const values = plan.kind === 'run' ? plan.written : plan.reason;
    const fingerprint = JSON.stringify([id, source.folder?.path, values]);
    return { id, name, source, plan, fingerprint };
  });
}

function planFor(raw: unknown, folder: Folder | undefined, surroundings: Surroundings): Plan {
  if (isDisabled(raw)) return { kind: 'off', reason: 'Its entry is disabled.' };
  const skipped: Plan = { kind: 'off', reason: OWN_SERVER_NOTE };
  try {
    const { target: written, ignoredFields } = parseEntry(raw);
    // Asked before expansion too: an entry meant for an agent may use variables that we lack.
    if (isOwnTarget(written, surroundings)) return skipped;
    const variables = new Variables({ ...surroundings, folder: folder?.path });
    const resolved = variables.resolve(written);
    if (isOwnTarget(resolved, surroundings)) return skipped;
    const redact = (text: string): string => variables.redact(text);
    return { kind: 'run', written, resolved, ignoredFields, redact };
  } catch (error) {
    return { kind: 'failed', reason: messageOf(error) };
  }
}
