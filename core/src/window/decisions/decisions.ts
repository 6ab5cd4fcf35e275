import { SerialQueue, sha256 } from '@vscode-mcp/base';
import { inject, Lifecycle, scoped } from 'tsyringe';
import { PORTS, type Ports } from '../ports';
import { fromVersion1, isAllowance, type Allowance } from './allowances';

/** `workspaces/<hash>.json`, beside `version` and `workspace`. */
export interface StoredDecisions {
  readonly trustedAgents: readonly string[];
  readonly allowed: readonly Allowance[];
  /** By a consent's key, the hashes of the parts of what was last granted. */
  readonly consentedParts: Readonly<Record<string, readonly string[]>>;
  readonly consents: Readonly<Record<string, StoredConsent>>;
}

export interface StoredConsent {
  readonly answer: 'granted' | 'never';
  readonly fingerprint: string;
}

const VERSION = 2;

/** What the person has decided for this workspace. Read afresh, since windows can share one. */
@scoped(Lifecycle.ContainerScoped)
export class Decisions {
  /** An empty window has nowhere to store them. */
  private unstored: StoredDecisions = {
    trustedAgents: [],
    allowed: [],
    consents: {},
    consentedParts: {},
  };
  private readonly writes = new SerialQueue();

  constructor(@inject(PORTS) private readonly ports: Ports) {}

  /** A damaged file, or one of a later version, grants nothing. */
  read(): StoredDecisions {
    const name = this.fileName();
    if (!name) return this.unstored;
    const stored = this.ports.state.readJson(name);
    const { trustedAgents, allowed, consents, consentedParts } =
      stored?.version === 1 || stored?.version === VERSION
        ? stored
        : ({} as Record<string, unknown>);
    const allowances = Array.isArray(allowed) ? allowed.filter(isAllowance) : [];
    return {
      trustedAgents: Array.isArray(trustedAgents) ? trustedAgents.map(String) : [],
      allowed: stored?.version === 1 ? allowances.flatMap(fromVersion1) : allowances,
      consentedParts: { ...(consentedParts as StoredDecisions['consentedParts']) },
      consents: { ...(consents as StoredDecisions['consents']) },
    };
  }

  update(change: (current: StoredDecisions) => Partial<StoredDecisions>): Promise<void> {
    return this.writes.take(() => {
      const current = this.read();
      // With `allowed`, which may have been read from an earlier version.
      return this.write({ allowed: current.allowed, ...change(current) });
    });
  }

  private async write(changed: Partial<StoredDecisions>): Promise<void> {
    const name = this.fileName();
    if (!name) return void (this.unstored = { ...this.unstored, ...changed });

    const stored = this.ports.state.readJson(name);
    if (Number(stored?.version) > VERSION) {
      throw new Error(
        `${this.ports.state.pathOf(name)} is from a later vscode-mcp. Update this editor's.`,
      );
    }
    const damaged = stored ? undefined : this.ports.state.readText(name);
    if (damaged) await this.ports.state.write(`${name}.damaged`, damaged);
    const workspace = this.ports.workspace.value.key;
    await this.ports.state.writeJson(name, { ...stored, version: VERSION, workspace, ...changed });
  }

  private fileName(): string | undefined {
    const { key } = this.ports.workspace.value;
    return key === undefined ? undefined : `workspaces/${sha256(key).slice(0, 32)}.json`;
  }
}
