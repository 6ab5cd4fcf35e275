import type { ConsentAnswer, ConsentRequest } from '@vscode-mcp/api';
import { messageOf, sha256 } from '@vscode-mcp/base';
import { inject, Lifecycle, scoped } from 'tsyringe';
import { PORTS, type Ports } from '../ports';
import { Decisions, type StoredConsent } from './decisions';

/** Asks for a provider's consents, each once, and remembers the answers. */
@scoped(Lifecycle.ContainerScoped)
export class Consents {
  private readonly open = new Map<string, Promise<ConsentAnswer>>();
  /** For as long as the window is open, even where `never` could not be stored. */
  private readonly refused = new Map<string, ConsentAnswer>();

  constructor(
    @inject(Decisions) private readonly decisions: Decisions,
    @inject(PORTS) private readonly ports: Ports,
  ) {}

  async request(scope: string, request: ConsentRequest): Promise<ConsentAnswer> {
    const key = `${scope}/${request.key}`;
    const fingerprint = sha256(request.fingerprint);
    const stored = this.decisions.read().consents[key];
    if (stored?.answer === 'granted' && stored.fingerprint === fingerprint) {
      // An earlier version stored no parts.
      const { parts = [] } = request;
      if (!parts.every((part) => this.hasPart(scope, request.key, part)))
        await this.store(key, stored, parts).catch(() => undefined);
      return 'granted';
    }
    // A refusal would mean little if each change to a file could ask again.
    const refusal = stored?.answer === 'never' ? 'never' : this.refused.get(key);
    if (refusal || request.isQuiet) return refusal ?? 'later';

    const question = `${key}/${fingerprint}`;
    const answer =
      this.open.get(question) ??
      this.ask(key, fingerprint, request).finally(() => this.open.delete(question));
    this.open.set(question, answer);
    return answer;
  }

  hasPart(scope: string, key: string, part: string): boolean {
    const parts = this.decisions.read().consentedParts[`${scope}/${key}`];
    return Array.isArray(parts) && parts.includes(sha256(part));
  }

  async forgetRefusals(scope: string): Promise<void> {
    const isOurs = (key: string): boolean => key.startsWith(`${scope}/`);
    for (const key of this.refused.keys()) if (isOurs(key)) this.refused.delete(key);
    const isKept = ([key, consent]: [string, StoredConsent]): boolean =>
      !isOurs(key) || consent?.answer !== 'never';
    if (Object.entries(this.decisions.read().consents).every(isKept)) return;
    await this.decisions.update(({ consents }) => ({
      consents: Object.fromEntries(Object.entries(consents).filter(isKept)),
    }));
  }

  private async ask(
    key: string,
    fingerprint: string,
    request: ConsentRequest,
  ): Promise<ConsentAnswer> {
    const answer = await this.ports.person.askConsent(request);
    if (answer !== 'granted') this.refused.set(key, answer);
    if (answer === 'later') return answer;
    await this.store(key, { answer, fingerprint }, request.parts).catch((error: unknown) =>
      this.ports.person.warn(`Your answer was not stored: ${messageOf(error)}`),
    );
    return answer;
  }

  /** A refusal leaves the parts that were granted before. */
  private store(key: string, consent: StoredConsent, parts?: readonly string[]): Promise<void> {
    return this.decisions.update(({ consents, consentedParts }) => ({
      consents: { ...consents, [key]: consent },
      ...(consent.answer === 'granted' &&
        parts && { consentedParts: { ...consentedParts, [key]: parts.map(sha256) } }),
    }));
  }
}
