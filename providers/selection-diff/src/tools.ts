import type { Tool } from '@vscode-mcp/api';
import { roundTrip } from '@vscode-mcp/editor-kit';
import { defineTool, Optional, textResult } from '@vscode-mcp/base';
import { planProposal, ProposalInput } from './diff/proposal-input';
import { resultOf } from './diff/results';
import { formatSelection } from './selection/describe';
import type { Services } from './services';
import { STALE } from './stale';

const NOTHING = 'Nothing is selected.';
const WITHHELD = 'No selection to share: the vscode-mcp.selection.exclude setting covers the file.';

class OpenDiffInput extends ProposalInput {
  @Optional('boolean', 'Let the person edit the proposal.')
  editable: boolean = false;
}

class CloseDiffInput {
  @Optional('non-empty string', "Close only this file's diff.")
  filePath?: string;
}

export function createTools({ selection: tracker, reviews }: Services): Tool[] {
  return [
    defineTool({
      name: 'getSelection',
      description:
        'The text that the person has selected in the editor, with its file and inclusive lines, ' +
        'or null. Use it when they say "this" or "here". Cut past 40,000 characters.',
      effect: 'read',
      async run() {
        const isFresh = await roundTrip();
        const { selection, isWithheld } = tracker;
        const text = selection ? formatSelection(selection) : isWithheld ? WITHHELD : NOTHING;
        return {
          ...textResult(isFresh ? text : STALE + text),
          structuredContent: { selection, ...(!isFresh && { mayBeStale: true }) },
        };
      },
    }),
    defineTool({
      name: 'openDiff',
      description:
        'Shows a proposed change as a diff, and waits for the person to answer. ' +
        'It never writes: if accepted, write the file yourself. Returns accepted, plus content if ' +
        'they edited the proposal, and fileChanged if the file changed meanwhile.',
      effect: 'show',
      input: OpenDiffInput,
      prepare: (input, context) => planProposal(input, context, input.editable),
      async run(_input, call, proposal) {
        const review = reviews.open(proposal, call.signal);
        await review.shown;
        call.progress({ message: 'Waiting for the person to accept or reject the diff' });
        return resultOf(await review.outcome, review.proposal.displayPath);
      },
    }),
    defineTool({
      name: 'closeDiff',
      description:
        'Dismisses your pending diffs, as when the person has answered in the terminal. ' +
        'Each waiting openDiff returns accepted: false.',
      effect: 'show',
      input: CloseDiffInput,
      async run({ filePath }, call) {
        const file = filePath === undefined ? undefined : call.resolvePath(filePath);
        const closed = await reviews.close(call.client, file);
        const names = closed.map(({ proposal }) => proposal.displayPath).join(', ');
        return {
          ...textResult(
            names ? `Closed the diff of ${names}.` : 'No such diff of yours is pending.',
          ),
          structuredContent: { closed: closed.length },
        };
      },
    }),
  ];
}
