import {
  auth,
  computeScopeUnion,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
} from '@modelcontextprotocol/client';
import { within, TIMED_OUT } from '@vscode-mcp/kit';
import { randomUUID } from 'node:crypto';
import type { HttpTarget } from '../config/entry';
import { listenForRedirect } from './redirect';
import type { Vault } from './vault';

const REQUEST_MS = 30_000;
const BROWSER_MS = 10 * 60_000;

export interface Browser {
  /** The address under which the person's browser reaches this one, which is on our loopback. */
  reach(url: string): Promise<string>;
  /** False if the person would not have it. */
  open(url: string): Promise<boolean>;
}

/** What secret storage holds for a server's URL. */
interface Grant {
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
  scope?: string;
  redirectUrl: string;
}

interface Challenge {
  readonly resourceMetadataUrl?: URL;
  readonly scope?: string;
}

/** The person's OAuth sign-in at one URL, which every agent and every window shares. */
export class SignIn {
  readonly key: string;
  private challenge: Challenge = {};
  private renewing?: Promise<void>;

  constructor(
    private readonly target: HttpTarget,
    private readonly vault: Vault,
  ) {
    this.key = `oauth ${target.url}`;
  }

  async token(options?: { isFresh: boolean }): Promise<string | undefined> {
    return (await this.vault.read<Grant>(this.key, options))?.tokens?.access_token;
  }

  noteChallenge({ resourceMetadataUrl, scope }: Challenge): void {
    this.challenge = {
      resourceMetadataUrl: resourceMetadataUrl ?? this.challenge.resourceMetadataUrl,
      scope: computeScopeUnion(this.challenge.scope, scope),
    };
  }

  /** Whether there is now another token than the one that was refused. It asks nobody. */
  async renew(refused: string | undefined): Promise<boolean> {
    // A refresh token may be good for one use only.
    await (this.renewing ??= this.refresh(refused).finally(() => (this.renewing = undefined)));
    const token = await this.token({ isFresh: true });
    return token !== undefined && token !== refused;
  }

  /** @throws If the person does not sign in. What was stored then stays. */
  async run(browser: Browser, signal: AbortSignal): Promise<void> {
    const { clientId, clientSecret, callbackPort, scopes } = this.target.oauth ?? {};
    const earlier = await this.vault.read<Grant>(this.key);
    const state = randomUUID();
    const redirect = await listenForRedirect(
      state,
      callbackPort ? Number(callbackPort) : undefined,
    );
    try {
      // A client's secret goes only to the issuer that it was first used with.
      const issuer = earlier?.client?.client_id === clientId ? earlier?.client?.issuer : undefined;
      const grant: Grant = {
        client: clientId ? { client_id: clientId, client_secret: clientSecret, issuer } : undefined,
        scope:
          scopes ??
          (this.challenge.scope && computeScopeUnion(earlier?.scope, this.challenge.scope)),
        redirectUrl: await browser.reach(redirect.url),
      };
      const provider: OAuthClientProvider = {
        ...this.providerFor(grant),
        state: () => state,
        saveClientInformation: (client) => void (grant.client = client),
        redirectToAuthorization: async ({ href, protocol }) => {
          if (!/^https?:$/.test(protocol)) throw new Error('Its sign-in page is no web address.');
          if (!(await browser.open(href))) throw new Error('The page was not opened.');
        },
      };
      await this.authorize(provider, { scope: grant.scope });
      const query = await within(redirect.query, BROWSER_MS, signal);
      if (query === TIMED_OUT) throw new Error('The browser did not come back in 10 minutes.');
      const code = query.get('code');
      if (!code) throw new Error(`The answer was "${query.get('error')}".`);
      await this.authorize(provider, {
        authorizationCode: code,
        iss: query.get('iss') ?? undefined,
      });
      await this.vault.write(this.key, { ...grant, scope: grant.tokens?.scope ?? grant.scope });
    } finally {
      redirect.dispose();
    }
  }

  signOut(): Promise<void> {
    return this.vault.write(this.key, undefined);
  }

  private async refresh(refused: string | undefined): Promise<void> {
    const stored = await this.vault.read<Grant>(this.key, { isFresh: true });
    // Another window may have done it.
    if (!stored?.tokens?.refresh_token || stored.tokens.access_token !== refused) return;
    const grant = { ...stored };
    const outcome = await this.authorize(this.providerFor(grant), {}).catch(() => undefined);
    // Nothing is removed at a failure, which may pass, and nothing comes back after a sign-out.
    if (outcome === 'AUTHORIZED' && (await this.token({ isFresh: true })))
      await this.vault.write(this.key, grant);
  }

  private authorize(provider: OAuthClientProvider, more: object): Promise<string> {
    return auth(provider, {
      serverUrl: this.target.url,
      resourceMetadataUrl: this.challenge.resourceMetadataUrl,
      fetchFn: (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_MS) }),
      ...more,
    });
  }

  /** It can neither register nor open a page. */
  private providerFor(grant: Grant): OAuthClientProvider {
    let verifier = '';
    let discovered: OAuthDiscoveryState | undefined;
    return {
      redirectUrl: grant.redirectUrl,
      clientMetadataUrl: this.target.oauth?.clientMetadataUrl,
      clientMetadata: {
        client_name: 'VS Code MCP',
        redirect_uris: [grant.redirectUrl],
        grant_types: ['authorization_code', 'refresh_token'],
        response_types: ['code'],
        token_endpoint_auth_method: 'none',
      },
      // What it would print to the console, we tell in our own words.
      sdkLogger: {},
      clientInformation: () => grant.client,
      tokens: () => grant.tokens,
      saveTokens: (tokens) => void (grant.tokens = tokens),
      invalidateCredentials: () => void (grant.tokens = undefined),
      codeVerifier: () => verifier,
      saveCodeVerifier: (value) => void (verifier = value),
      discoveryState: () => discovered,
      saveDiscoveryState: (value) => void (discovered = value),
      redirectToAuthorization: () => undefined,
    };
  }
}
