import type { ConsentAnswer, ConsentRequest } from '@vscode-mcp/api';
import { messageOf } from '@vscode-mcp/kit';
import { inject, injectable } from 'tsyringe';
import { PERSON, type Person } from '../ports';
import { Decisions, sha256 } from '../state/decisions';

/** Asks for a provider's consents, each once, and remembers the answers. */
@injectable()
export class Consents {
  /** Questions that are open, or were answered `later`. */
  private readonly asked = new Map<
    string,
    { fingerprint: string; answer: Promise<ConsentAnswer>; isOpen: boolean }
  >();

  constructor(
    @inject(Decisions) private readonly decisions: Decisions,
    @inject(PERSON) private readonly person: Person,
  ) {}

  async request(scope: string, request: ConsentRequest): Promise<ConsentAnswer> {
    const key = `${scope}/${request.key}`;
    const fingerprint = sha256(request.fingerprint);
    const stored = this.decisions.read().consents[key];
    // "Never" would mean little if a change to the file could ask again.
    if (stored?.answer === 'never') return 'never';
    if (stored?.answer === 'granted' && stored.fingerprint === fingerprint) return 'granted';

    const earlier = this.asked.get(key);
    if (earlier?.fingerprint === fingerprint) return earlier.answer;
    const question = { fingerprint, isOpen: true, answer: this.ask(key, fingerprint, request) };
    this.asked.set(key, question);
    const answer = await question.answer;
    question.isOpen = false;
    if (answer !== 'later' && this.asked.get(key) === question) this.asked.delete(key);
    return answer;
  }

  async forgetRefusals(scope: string): Promise<void> {
    const isOurs = (key: string): boolean => key.startsWith(`${scope}/`);
    for (const [key, { isOpen }] of this.asked) if (isOurs(key) && !isOpen) this.asked.delete(key);
    await this.decisions.update(({ consents }) => ({
      consents: Object.fromEntries(
        Object.entries(consents).filter(
          ([key, consent]) => !isOurs(key) || consent?.answer !== 'never',
        ),
      ),
    }));
  }

  private async ask(
    key: string,
    fingerprint: string,
    request: ConsentRequest,
  ): Promise<ConsentAnswer> {
    const answer = await this.person.askConsent(request);
    if (answer === 'later') return answer;
    await this.decisions
      .update(({ consents }) => ({ consents: { ...consents, [key]: { answer, fingerprint } } }))
      .catch((error: unknown) =>
        this.person.warn(`Your answer was not stored: ${messageOf(error)}`),
      );
    return answer;
  }
}
