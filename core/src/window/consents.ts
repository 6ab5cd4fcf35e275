import type { ConsentAnswer, ConsentRequest } from '@vscode-mcp/api';
import { messageOf } from '@vscode-mcp/kit';
import { inject, injectable } from 'tsyringe';
import { PERSON, type Person } from '../ports';
import { Decisions, type StoredConsent } from '../state/decisions';
import { sha256 } from '../state/sha256';

/** Asks for a provider's consents, each once, and remembers the answers. */
@injectable()
export class Consents {
  private readonly open = new Map<string, Promise<ConsentAnswer>>();
  /** For as long as the window is open, even where `never` could not be stored. */
  private readonly refused = new Map<string, ConsentAnswer>();

  constructor(
    @inject(Decisions) private readonly decisions: Decisions,
    @inject(PERSON) private readonly person: Person,
  ) {}

  async request(scope: string, request: ConsentRequest): Promise<ConsentAnswer> {
    const key = `${scope}/${request.key}`;
    const fingerprint = sha256(request.fingerprint);
    const stored = this.decisions.read().consents[key];
    if (stored?.answer === 'granted' && stored.fingerprint === fingerprint) return 'granted';
    // A refusal would mean little if each change to a file could ask again.
    const refusal = stored?.answer === 'never' ? 'never' : this.refused.get(key);
    if (refusal) return refusal;

    const question = `${key}/${fingerprint}`;
    const answer =
      this.open.get(question) ??
      this.ask(key, fingerprint, request).finally(() => this.open.delete(question));
    this.open.set(question, answer);
    return answer;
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
    const answer = await this.person.askConsent(request);
    if (answer !== 'granted') this.refused.set(key, answer);
    if (answer === 'later') return answer;
    await this.decisions
      .update(({ consents }) => ({ consents: { ...consents, [key]: { answer, fingerprint } } }))
      .catch((error: unknown) =>
        this.person.warn(`Your answer was not stored: ${messageOf(error)}`),
      );
    return answer;
  }
}
