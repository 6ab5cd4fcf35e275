// What only the person can give a server: the values of its inputs, and a sign-in.
import { messageOf } from '@vscode-mcp/base';
import type { Definition } from './config/definitions';
import type { HttpTarget } from './config/entry';
import type { Input } from './config/inputs';
import type { Window } from './window';
import type { SignIn } from './access/sign-in';
import type { Vault } from './access/vault';

export type Need = 'input' | 'sign-in';

/** One server's needs. */
export class Needs {
  /** That of its latest connection, which knows what the server has asked for. */
  signIn?: SignIn;
  private signingIn?: AbortController;

  constructor(
    private readonly definition: () => Definition,
    private readonly window: Window,
    private readonly vault: Vault,
  ) {}

  /** The stored values by id, or nothing while one is missing. */
  async values(): Promise<Map<string, string> | undefined> {
    const values = new Map<string, string>();
    for (const input of this.inputs) {
      const value = await this.vault.read<string>(this.keyOf(input));
      if (typeof value !== 'string') return undefined;
      values.set(input.id, value);
    }
    return values;
  }

  /** Where it would sign in, as far as that can be told without running it. */
  async signInUrl(): Promise<string | undefined> {
    const { plan } = this.definition();
    const values = await this.values();
    if (plan.kind !== 'run' || plan.written.kind !== 'http') return undefined;
    if (Object.keys(plan.written.headers).some((name) => /^authorization$/i.test(name)))
      return undefined;
    try {
      return (plan.resolve(values ?? new Map()) as HttpTarget).url;
    } catch {
      return plan.written.url;
    }
  }

  /** Whether what is stored under this key is something that the server starts with. */
  dependsOn(key: string): boolean {
    return key === this.signIn?.key || this.inputs.some((input) => this.keyOf(input) === key);
  }

  get inputs(): readonly Input[] {
    const { plan } = this.definition();
    return plan.kind === 'run' ? plan.inputs : [];
  }

  /** Resolves with whether the person has met the need. */
  async meet(need: Need): Promise<boolean> {
    // A page that was closed says nothing, so a second try replaces the first.
    this.stop();
    const { signal } = (this.signingIn = new AbortController());
    try {
      if (need === 'input') return await this.askInputs();
      await this.signIn?.run(this.window.browser, signal);
      return true;
    } catch (error) {
      const { name, plan } = this.definition();
      const what = need === 'input' ? 'The value was not stored for' : 'You are not signed in to';
      const why = plan.kind === 'run' ? plan.redact(messageOf(error)) : '';
      if (!signal.aborted) this.window.alert(`${what} the MCP server "${name}". ${why}`);
      return false;
    }
  }

  async forget(need: Need): Promise<void> {
    if (need === 'sign-in') return this.signIn?.signOut();
    for (const input of this.inputs) await this.vault.write(this.keyOf(input), undefined);
  }

  stop(): void {
    this.signingIn?.abort();
  }

  private async askInputs(): Promise<boolean> {
    for (const input of this.inputs) {
      if ((await this.vault.read(this.keyOf(input))) !== undefined) continue;
      const value = await this.window.askInput(this.definition().name, input);
      if (value === undefined) return false;
      await this.vault.write(this.keyOf(input), value);
    }
    return true;
  }

  /** By file, so that another repository cannot have a secret by naming its id. */
  private keyOf({ id }: Input): string {
    return `input ${JSON.stringify([this.definition().source.file, id])}`;
  }
}
