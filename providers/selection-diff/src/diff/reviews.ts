import type { Client } from '@vscode-mcp/api';
import { deferred, realPath } from '@vscode-mcp/base';
import { checkProposal, hasChanged, readOriginal } from './sides';
import { inFormOf } from './text-form';

export const MAX_PENDING_DIFFS = 32;

export interface Proposal {
  readonly client: Client;
  /** Absolute. */
  readonly file: string;
  readonly displayPath: string;
  readonly content: string;
  readonly editable: boolean;
}

/** The person gives the first two; the others come from the agent. */
export type ReviewEnding = 'accepted' | 'rejected' | 'closed' | 'replaced';

export interface ReviewResult {
  readonly ending: ReviewEnding;
  /** Only if the person changed the proposal. */
  readonly edited: string | undefined;
  readonly fileChanged: boolean;
  readonly unsavedEdits: boolean;
}

export interface DiffScreen {
  /**
   * @param original Nothing for a new file.
   * @param replaces Whether it has just ended an earlier proposal for the file.
   */
  show(
    proposal: Proposal,
    original: Buffer | undefined,
    answer: OnVerdict,
    replaces: boolean,
  ): DiffView;
  hasUnsavedEdits(file: string): boolean;
}

export type OnVerdict = (ending: 'accepted' | 'rejected') => void;

export interface DiffView {
  readonly shown: Promise<void>;
  /** The right side's text, once the person has typed in it. */
  editedText(): string | undefined;
  close(ending: ReviewEnding): Promise<void>;
}

/** The proposals that wait for an answer, from every client of this window. */
export class Reviews {
  private readonly pending = new Set<Review>();

  constructor(private readonly screen: DiffScreen) {}

  /** It is pending from this moment, so that a `close` just behind it finds it. An abort closes it. */
  open(proposal: Proposal, signal?: AbortSignal): Review {
    signal?.throwIfAborted();
    checkProposal(proposal.content);
    const [earlier] = this.of(proposal.client, proposal.file);
    earlier?.end('replaced');
    if (this.pending.size >= MAX_PENDING_DIFFS) {
      throw new Error(
        `${MAX_PENDING_DIFFS} diffs already wait for an answer. Wait for one, or call closeDiff.`,
      );
    }
    const review: Review = new Review(proposal, this.screen, earlier !== undefined, () =>
      this.pending.delete(review),
    );
    this.pending.add(review);
    signal?.addEventListener('abort', () => review.end('closed'), { once: true });
    return review;
  }

  /** Ends a client's pending reviews, or the one of a file, and waits until their views are gone. */
  async close(client: Client, file?: string): Promise<Review[]> {
    const reviews = this.of(client, file);
    for (const review of reviews) review.end('closed');
    await Promise.all(reviews.map((review) => review.outcome));
    return reviews;
  }

  private of(client: Client, file?: string): Review[] {
    const target = file === undefined ? undefined : realPath(file);
    return [...this.pending].filter(
      (review) =>
        review.proposal.client.id === client.id && (!target || review.realFile === target),
    );
  }
}

/** One proposal, from its arrival to its single outcome. */
export class Review {
  readonly realFile: string;
  /** Rejects if the diff cannot be shown, which also ends the review. */
  readonly shown: Promise<void>;
  private readonly result = deferred<ReviewResult>();
  /** Comes once the view has closed. */
  readonly outcome = this.result.promise;
  private ended = false;
  private original: Buffer | undefined;
  private view: DiffView | undefined;

  constructor(
    readonly proposal: Proposal,
    private readonly screen: DiffScreen,
    private readonly replaces: boolean,
    private readonly onEnd: () => void,
  ) {
    this.realFile = realPath(proposal.file);
    // One that ends before its turn to be shown has come must not wait for that turn.
    this.shown = Promise.race([this.show(), this.outcome.then(() => undefined)]);
    this.shown.catch(() => this.end('closed'));
  }

  /** The first ending wins. */
  end(ending: ReviewEnding): void {
    if (this.ended) return;
    this.ended = true;
    this.onEnd();
    this.conclude(ending).then(this.result.resolve, this.result.reject);
  }

  private async show(): Promise<void> {
    this.original = await readOriginal(this.proposal.file);
    if (this.ended) return;
    this.view = this.screen.show(
      this.proposal,
      this.original,
      (ending) => this.end(ending),
      this.replaces,
    );
    await this.view.shown;
  }

  private async conclude(ending: ReviewEnding): Promise<ReviewResult> {
    const { view } = this;
    if (!view) return { ending, edited: undefined, fileChanged: false, unsavedEdits: false };
    const { file, content } = this.proposal;
    const typed = view.editedText();
    const text = typed === undefined ? content : inFormOf(content, typed);
    await view.close(ending);
    return {
      ending,
      edited: text === content ? undefined : text,
      fileChanged: await hasChanged(file, this.original),
      unsavedEdits: this.screen.hasUnsavedEdits(file),
    };
  }
}
