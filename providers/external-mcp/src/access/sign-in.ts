import {
  auth,
  computeScopeUnion,
  validateAuthorizationResponseIssuer,
  type AuthorizationServerMetadata,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
} from '@modelcontextprotocol/client';
import { within, TIMED_OUT } from '@vscode-mcp/base';
import { randomUUID } from 'node:crypto';
import type { HttpTarget } from '../config/entry';
import { BROWSER_MS, SIGN_IN_STEP_MS } from '../delays';
import { listenForRedirect } from './redirect';
import type { Grant, StoredGrant } from './stored-grant';

export interface Browser {
  /** The address under which the person's browser reaches this one, which is on our loopback. */
  reach(url: string): Promise<string>;
  /** False if the person would not have it. */
  open(url: string): Promise<boolean>;
}

interface Challenge {
  readonly resourceMetadataUrl?: URL;
  readonly scope?: string;
}

/** The person's OAuth sign-in for one entry, which every agent and every window shares. */
export class SignIn {
  readonly key: string;
  private challenge: Challenge = {};
  private renewing?: Promise<boolean>;

  constructor(
    private readonly target: HttpTarget,
    private readonly stored: StoredGrant,
  ) {
    this.key = stored.key;
  }

  async token(options?: { isFresh: boolean }): Promise<string | undefined> {
    return (await this.stored.read(options))?.tokens?.access_token;
  }

  noteChallenge({ resourceMetadataUrl, scope }: Challenge): void {
    this.challenge = {
      resourceMetadataUrl: resourceMetadataUrl ?? this.challenge.resourceMetadataUrl,
      scope: computeScopeUnion(this.challenge.scope, scope),
    };
  }

  /** How there came to be another token than the one that was refused, if so. It asks nobody. */
  async renew(refused: string | undefined): Promise<'refreshed' | 'found' | undefined> {
    const hasRefreshed = await (this.renewing ??= this.stored
      .renew(refused, (grant) => this.refresh(grant))
      .finally(() => (this.renewing = undefined)));
    const token = await this.token({ isFresh: true });
    if (token === undefined || token === refused) return undefined;
    return hasRefreshed ? 'refreshed' : 'found';
  }

  /** @throws If the person does not sign in. What was stored then stays. */
  async run(browser: Browser, signal: AbortSignal): Promise<void> {
    const { clientId, clientSecret, callbackPort, scopes } = this.target.oauth ?? {};
    const earlier = await this.stored.read();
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
      let discovered: OAuthDiscoveryState | undefined;
      const provider: OAuthClientProvider = {
        ...this.providerFor(grant),
        state: () => state,
        discoveryState: () => discovered,
        // This comes before the client is registered.
        saveDiscoveryState: (value) => {
          assertPkce(value.authorizationServerMetadata);
          discovered = value;
        },
        saveClientInformation: (client) => void (grant.client = client),
        redirectToAuthorization: async ({ href, protocol }) => {
          if (!/^https?:$/.test(protocol)) throw new Error('Its sign-in page is no web address.');
          if (!(await browser.open(href))) throw new Error('The page was not opened.');
        },
      };
      await this.authorize(provider, { scope: grant.scope });
      const query = await within(redirect.query, BROWSER_MS, signal);
      if (query === TIMED_OUT) throw new Error('The browser did not come back in 10 minutes.');
      assertIssuer(query, discovered!.authorizationServerMetadata!);
      const code = query.get('code');
      if (!code) throw new Error(`The answer was "${query.get('error')}".`);
      await this.authorize(provider, {
        authorizationCode: code,
        iss: query.get('iss') ?? undefined,
      });
      await this.stored.replace({ ...grant, scope: grant.tokens?.scope ?? grant.scope });
    } finally {
      redirect.dispose();
    }
  }

  signOut(): Promise<void> {
    return this.stored.forget();
  }

  private async refresh(stored: Grant): Promise<Grant | undefined> {
    const grant = { ...stored };
    const outcome = await this.authorize(this.providerFor(grant), {}).catch(() => undefined);
    return outcome === 'AUTHORIZED' ? grant : undefined;
  }

  private authorize(provider: OAuthClientProvider, more: object): Promise<string> {
    const signal = AbortSignal.timeout(SIGN_IN_STEP_MS);
    return auth(provider, {
      serverUrl: this.target.url,
      resourceMetadataUrl: this.challenge.resourceMetadataUrl,
      fetchFn: (url, init) => fetch(url, { ...init, signal }),
      ...more,
    });
  }

  /** It can neither register nor open a page. */
  private providerFor(grant: Grant): OAuthClientProvider {
    let verifier = '';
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
      redirectToAuthorization: () => undefined,
    };
  }
}

/** The SDK goes on where an issuer says nothing of PKCE. The specification does not allow that. */
function assertPkce(metadata: AuthorizationServerMetadata | undefined): void {
  if (metadata?.code_challenge_methods_supported?.includes('S256')) return;
  throw new Error(
    'Its sign-in service does not advertise PKCE, so the sign-in could be stolen. Ask its operator to list S256 in "code_challenge_methods_supported", or give the entry an "Authorization" header.',
  );
}

/** Nothing of another issuer's answer is used or shown, not even its error. */
function assertIssuer(query: URLSearchParams, metadata: AuthorizationServerMetadata): void {
  try {
    validateAuthorizationResponseIssuer({
      iss: query.get('iss') ?? undefined,
      expectedIssuer: metadata.issuer,
      issParameterSupported: metadata.authorization_response_iss_parameter_supported === true,
    });
  } catch {
    throw new Error(
      `The answer does not name ${metadata.issuer} as its issuer, so it was not used. Try again, or tell the server's operator.`,
    );
  }
}
