import { sha256 } from '@vscode-mcp/base';
import type { StoredOAuthClientInformation, StoredOAuthTokens } from '@modelcontextprotocol/client';
import { randomBytes } from 'node:crypto';
import { Handover } from './handover';
import type { Vault } from './vault';

/** What a sign-in gives. Version 1 stored just this, by URL. */
export interface Grant {
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
  scope?: string;
  redirectUrl: string;
}

/** Version 2, which is stored by entry. */
interface EntryGrant extends Grant {
  /** Opens its handover file. It lasts until the next sign-in. */
  readonly secret: string;
  readonly renewals: number;
}

interface LatestGrant {
  /** The key of the entry that it belongs to. */
  readonly owner: string;
  /** Missing after a sign-out. */
  readonly grant?: EntryGrant;
}

export interface GrantOptions {
  readonly vault: Vault;
  /** The same in every window that has this entry, and for no other entry. */
  readonly entryId: readonly unknown[];
  readonly handoverFolder: string;
  /** Whether no other entry would sign in at this URL. */
  isSoleEntryAt(url: string): Promise<boolean>;
}

/** One entry's sign-in, as all windows share it. */
export class StoredGrant {
  readonly key: string;
  private readonly keyByUrl: string;
  private readonly vault: Vault;
  private migrating?: Promise<void>;

  constructor(
    private readonly url: string,
    private readonly options: GrantOptions,
  ) {
    // With the URL, so that an entry that is pointed elsewhere does not take its token along.
    this.key = `sign-in ${JSON.stringify([...options.entryId, url])}`;
    this.keyByUrl = `oauth ${url}`;
    this.vault = options.vault;
  }

  async read(options?: { isFresh: boolean }): Promise<EntryGrant | undefined> {
    await (this.migrating ??= this.migrate());
    return this.vault.read<EntryGrant>(this.key, options);
  }

  async replace(grant: Grant): Promise<void> {
    const secret = randomBytes(32).toString('hex');
    await this.vault.write(this.key, { ...grant, secret, renewals: 0 } satisfies EntryGrant);
    await this.forgetByUrl();
  }

  async forget(): Promise<void> {
    const stored = await this.read({ isFresh: true });
    await this.forgetByUrl();
    await this.vault.write(this.key, undefined);
    if (!stored) return;
    const handover = this.handover(stored.secret);
    await handover.inTurn(() => handover.leave({ owner: this.key }));
  }

  /**
   * Replaces a token that was refused. A refresh token may be good for one use only, so `refresh`
   * is called only where no window has done so yet.
   * @returns Whether `refresh` was called.
   */
  async renew(
    refused: string | undefined,
    refresh: (grant: Grant) => Promise<Grant | undefined>,
  ): Promise<boolean> {
    const before = await this.read({ isFresh: true });
    if (!before?.tokens?.refresh_token || before.tokens.access_token !== refused) return false;
    const handover = this.handover(before.secret);
    // Nothing comes back after a sign-out, or overwrites a new sign-in.
    const stillStored = async (): Promise<EntryGrant | undefined> => {
      const now = await this.read({ isFresh: true });
      return now?.secret === before.secret ? now : undefined;
    };
    return handover.inTurn(async (left) => {
      const stored = await stillStored();
      if (!stored || stored.tokens?.access_token !== refused) return false;
      if (left && (!left.grant || left.grant.renewals > stored.renewals)) {
        await this.vault.write(this.key, left.grant);
        return false;
      }
      const renewed = await refresh(stored);
      // Nothing is removed at a failure, which may pass.
      if (!renewed) return true;
      const grant = { ...stored, ...renewed, renewals: stored.renewals + 1 };
      try {
        await handover.leave({ owner: this.key, grant });
      } finally {
        if (await stillStored()) await this.vault.write(this.key, grant);
      }
      return true;
    });
  }

  /** Takes over a sign-in of version 1, unless it may be another entry's. */
  private async migrate(): Promise<void> {
    if (await this.vault.read(this.key)) return;
    const old = await this.vault.read<Grant>(this.keyByUrl);
    if (!old?.tokens || !(await this.options.isSoleEntryAt(this.url))) return;
    // Windows that do this at once must come to the same file, where the first leaves its name.
    const secret = sha256(JSON.stringify(old));
    const handover = this.handover(secret);
    await handover.inTurn(async (left) => {
      const latest = left ?? { owner: this.key, grant: { ...old, secret, renewals: 0 } };
      if (latest.owner !== this.key || !latest.grant) return;
      await handover.leave(latest);
      await this.vault.write(this.key, latest.grant);
      await this.forgetByUrl();
    });
  }

  private async forgetByUrl(): Promise<void> {
    if (await this.vault.read(this.keyByUrl)) await this.vault.write(this.keyByUrl, undefined);
  }

  private handover(secret: string): Handover<LatestGrant> {
    return new Handover(this.options.handoverFolder, secret);
  }
}
