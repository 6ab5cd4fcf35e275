import type { SideEndpoint, Tool } from '@vscode-mcp/api';
import { defineTool, Needed, Optional, type DisposableStore } from '@vscode-mcp/base';
import { planProposal, ProposalInput } from '../diff/proposal-input';
import type { Review, Reviews } from '../diff/reviews';

class CloseDiffInput {
  @Needed('non-empty string', 'The file whose diff to close.')
  filePath!: string;

  @Optional('boolean', 'Send no ide/diffRejected for it.')
  suppressNotification: boolean = false;
}

/**
 * Here `openDiff` returns at once, and the answer follows as a notification. The client matches
 * it by `filePath`, spelled as it was sent.
 * @param store Its disposal closes the diffs that are still pending.
 */
export function createGeminiTools(
  reviews: Reviews,
  notify: SideEndpoint['notify'],
  store: DisposableStore,
): Tool[] {
  const pending = new Set<Review>();
  store.defer(() => pending.forEach((review) => review.end('closed')));

  async function reportAnswer(review: Review, filePath: string): Promise<void> {
    pending.add(review);
    const { ending, edited } = await review.outcome;
    pending.delete(review);
    // A replaced diff gets no word, which the client would take for the answer to the new one.
    const { client, content } = review.proposal;
    if (ending === 'accepted') {
      notify(client.id, 'ide/diffAccepted', { filePath, content: edited ?? content });
    } else if (ending === 'rejected') {
      notify(client.id, 'ide/diffRejected', { filePath });
    }
  }

  return [
    defineTool({
      name: 'openDiff',
      description: 'Opens an editable diff. ide/diffAccepted or ide/diffRejected gives the answer.',
      effect: 'show',
      input: ProposalInput,
      prepare: (input, context) => planProposal(input, context, true),
      async run(input, _call, proposal) {
        const review = reviews.open(proposal);
        void reportAnswer(review, input.filePath);
        await review.shown;
        return { content: [] };
      },
    }),
    defineTool({
      name: 'closeDiff',
      description:
        'Closes a diff, and returns its right side as JSON: { "content": text or null }.',
      effect: 'show',
      input: CloseDiffInput,
      // The client writes this content to the file, so it must never be cut.
      prepare: () => ({ maxOutputBytes: Number.MAX_SAFE_INTEGER }),
      async run({ filePath, suppressNotification }, call) {
        const [review] = await reviews.close(call.client, call.resolvePath(filePath));
        if (!review) return JSON.stringify({ content: null });
        if (!suppressNotification) notify(call.client.id, 'ide/diffRejected', { filePath });
        const { edited } = await review.outcome;
        return JSON.stringify({ content: edited ?? review.proposal.content });
      },
    }),
  ];
}
