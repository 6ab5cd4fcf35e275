import type { ConsentAnswer } from '@vscode-mcp/api';
import { messageOf } from '@vscode-mcp/base';
import type { Definition } from './config/definitions';
import { CONSENT_KEY, consentRequest, needsConsent } from './consent-request';
import type { Window } from './window';

const AGAIN = 'Run "Reload External Servers" to be asked again.';
export const AWAITING_CONSENT = 'Waiting for your consent.';
const OBSTACLES = {
  asking: AWAITING_CONSENT,
  later: `You chose Not Now. ${AGAIN}`,
  never: `You chose Never Here. ${AGAIN}`,
};

/** Decides which of a repository's servers may start. One dialog covers all that are new. */
export class ConsentGate {
  /** Also where the answer could not be stored. */
  private approved = new Set<string>();
  /** What was shown and granted, while a change made during that dialog is being asked about. */
  private shown: readonly Definition[] = [];
  private refusal?: Exclude<ConsentAnswer, 'granted'>;
  private asking?: Promise<void>;
  private offer?: AbortController;

  constructor(
    private readonly window: Window,
    private readonly latest: () => readonly Definition[],
    /** With those that the person has just granted, if any. */
    private readonly onChange: (granted?: readonly Definition[]) => void,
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
    const { fingerprint } = definition;
    if (!needsConsent(definition) || this.approved.has(fingerprint)) return undefined;
    if (!this.window.hasConsent(CONSENT_KEY, fingerprint))
      return OBSTACLES[this.refusal ?? 'asking'];
    this.approved.add(fingerprint);
    return undefined;
  }

  /**
   * Resolves when every server is approved, or the person has refused or is busy with the file.
   * @param isWanted The person has asked for the dialog.
   */
  ask(isWanted = false): Promise<void> {
    if (!this.asking && this.hasUnapproved())
      this.asking = this.askUntilSettled(isWanted).finally(() => this.settle());
    return Promise.resolve(this.asking);
  }

  async forgetRefusal(): Promise<void> {
    await this.window.forgetRefusals();
    this.refusal = undefined;
  }

  private hasUnapproved(): boolean {
    // Each is looked at, so that `approved` gains all that are stored.
    return this.latest().filter((definition) => this.obstacle(definition)).length > 0;
  }

  private async askUntilSettled(isWanted: boolean): Promise<void> {
    do {
      const shown = this.latest().filter(needsConsent);
      const files = shown.flatMap(({ source, plan }) => [source.file, plan.envFile]);
      // A dialog would take the keys, and be about half an entry.
      const isQuiet = !isWanted && files.some((file) => file && this.window.isEditing(file));
      const answer = await this.window
        .requestConsent({ ...consentRequest(shown, this.approved), isQuiet })
        .catch((error: unknown) => {
          this.window.log(`Could not ask for consent: ${messageOf(error)}`, 'error');
          return 'later' as const;
        });
      if (isQuiet && answer === 'later') return this.offerReview();
      this.offer?.abort();
      this.offer = undefined;
      isWanted = false;
      this.refusal = answer === 'granted' ? undefined : answer;
      if (this.refusal) return;
      const granted = shown.filter(({ fingerprint }) => !this.approved.has(fingerprint));
      this.approved = new Set(shown.map(({ fingerprint }) => fingerprint));
      this.shown = shown;
      this.onChange(granted);
    } while (this.hasUnapproved());
  }

  private offerReview(): void {
    if (this.offer) return;
    this.offer = new AbortController();
    if (!this.refusal) this.window.offerReview(this.offer.signal);
  }

  private settle(): void {
    this.shown = [];
    this.asking = undefined;
    this.onChange();
  }
}
