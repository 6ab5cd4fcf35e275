import type { ConsentAnswer } from '@vscode-mcp/api';
import { messageOf } from '@vscode-mcp/kit';
import type { Definition } from './config/definitions';
import { consentRequest, needsConsent } from './consent-request';
import type { Window } from './window';

const AGAIN = 'Run "Reload External Servers" to be asked again.';
const OBSTACLES = {
  asking: 'Waiting for your consent.',
  later: `You chose Not Now. ${AGAIN}`,
  never: `You chose Never Here. ${AGAIN}`,
};

/** Decides which of a repository's servers may start. One dialog covers them all. */
export class ConsentGate {
  private approved = new Set<string>();
  /** What was shown and granted, while a change made during that dialog is being asked about. */
  private shown: readonly Definition[] = [];
  private refusal?: Exclude<ConsentAnswer, 'granted'>;
  private asking?: Promise<void>;

  constructor(
    private readonly window: Window,
    private readonly latest: () => readonly Definition[],
    private readonly onChange: () => void,
  ) {}

  /** The latest definitions, except that what was shown is what starts. */
  definitions(): Definition[] {
    return this.latest().map(
      (latest) =>
        (this.obstacle(latest) && this.shown.find(({ id }) => id === latest.id)) || latest,
    );
  }

  /** Why it may not start, if it may not. */
  obstacle(definition: Definition): string | undefined {
    if (!needsConsent(definition) || this.approved.has(definition.fingerprint)) return undefined;
    return OBSTACLES[this.refusal ?? 'asking'];
  }

  /** Resolves when every server is approved, or the person has refused. */
  ask(): Promise<void> {
    if (!this.asking && this.hasUnapproved()) this.asking = this.askUntilSettled();
    return Promise.resolve(this.asking);
  }

  async forgetRefusal(): Promise<void> {
    await this.window.forgetRefusals();
    this.refusal = undefined;
  }

  private hasUnapproved(): boolean {
    return this.latest().some((definition) => this.obstacle(definition));
  }

  private async askUntilSettled(): Promise<void> {
    do {
      const shown = this.latest().filter(needsConsent);
      const answer = await this.window
        .requestConsent(consentRequest(shown, this.approved))
        .catch((error: unknown) => {
          this.window.log(`Could not ask for consent: ${messageOf(error)}`, 'error');
          return 'later' as const;
        });
      this.refusal = answer === 'granted' ? undefined : answer;
      if (this.refusal) break;
      this.approved = new Set(shown.map(({ fingerprint }) => fingerprint));
      this.shown = shown;
      this.onChange();
    } while (this.hasUnapproved());
    this.shown = [];
    this.asking = undefined;
    this.onChange();
  }
}
