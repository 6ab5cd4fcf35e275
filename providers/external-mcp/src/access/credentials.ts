import { extractWWWAuthenticateParams } from '@modelcontextprotocol/client';
import type { HttpTarget } from '../config/entry';
import { ServerFailure } from '../server-failure';
import { runHeadersHelper, type HelperOptions } from './headers-helper';
import { SignIn } from './sign-in';
import { StoredGrant, type GrantOptions } from './stored-grant';

const HOW = 'Click the server in the VS Code MCP view, or run "Show External Servers".';

export type CredentialOptions = HelperOptions & GrantOptions;

/** Shows a server who we are: by its entry's headers, those of its helper, or the person's sign-in. */
export class Credentials {
  readonly signIn: SignIn;
  private helped?: Promise<Record<string, string>>;

  constructor(
    private readonly target: HttpTarget,
    private readonly options: CredentialOptions,
  ) {
    this.signIn = new SignIn(target, new StoredGrant(target.url, options));
  }

  /**
   * A request that is refused has not run, so it is sent again, with renewed credentials.
   * @throws {ServerFailure} If those are refused too. Otherwise as `fetch`.
   */
  async fetch(address: string | URL, init: RequestInit): Promise<Response> {
    const { headersHelper, url } = this.target;
    let renewalsLeft = 2;
    for (let isRetry = false; ; isRetry = true) {
      const helped =
        headersHelper && (this.helped ??= runHeadersHelper(headersHelper, url, this.options));
      const headers = new Headers(this.target.headers);
      for (const pair of Object.entries((await helped) || {})) headers.set(...pair);
      new Headers(init.headers).forEach((value, name) => headers.set(name, value));
      const isGiven = headers.has('authorization');
      const token = isGiven ? undefined : await this.signIn.token();
      if (token) headers.set('authorization', `Bearer ${token}`);

      const response = await fetch(address, { ...init, headers });
      const { status } = response;
      if (status !== 401 && status !== 403) return response;
      const challenge = extractWWWAuthenticateParams(response);
      const needsScope = !isGiven && challenge.error === 'insufficient_scope';
      const mayHelp = helped && !isRetry;
      if (status === 403 && !needsScope && !mayHelp) return response;

      await response.body?.cancel();
      if (mayHelp) {
        if (this.helped === helped) this.helped = undefined;
        continue;
      }
      if (isGiven) {
        throw new ServerFailure('It refuses the "Authorization" of its entry (HTTP 401).', 'final');
      }
      this.signIn.noteChallenge(challenge);
      if (needsScope) {
        const message = `It needs the user to sign in again, for more permissions (${challenge.scope}). ${HOW}`;
        throw new ServerFailure(message, 'sign-in', { isLocal: true });
      }
      const renewal = renewalsLeft > 0 && (await this.signIn.renew(token));
      if (!renewal) throw new ServerFailure(`It needs the user to sign in. ${HOW}`, 'sign-in');
      // Another window's token may have run out too.
      renewalsLeft = renewal === 'found' ? renewalsLeft - 1 : 0;
    }
  }
}
