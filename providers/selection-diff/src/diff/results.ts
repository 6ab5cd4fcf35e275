import type { ToolResult } from '@vscode-mcp/api';
import { marker } from '@vscode-mcp/base';
import type { ReviewEnding, ReviewResult } from './reviews';

const VERDICTS: Record<ReviewEnding, string> = {
  accepted: 'Accepted. The editor has written nothing: write the file yourself.',
  rejected: 'Rejected by the person. Do not write this proposal.',
  closed: 'Not accepted: closeDiff dismissed the diff before the person answered in it.',
  replaced: 'Rejected: your newer proposal for this file replaced it.',
};

export function resultOf(outcome: ReviewResult, displayPath: string): ToolResult {
  const { ending, fileChanged } = outcome;
  const accepted = ending === 'accepted';
  const content = accepted ? outcome.edited : undefined;
  const unsavedEdits = accepted && outcome.unsavedEdits;
  const lines = [
    VERDICTS[ending],
    fileChanged &&
      marker(
        'may be stale',
        `${displayPath} changed on disk while the diff was open. Read it again before you write.`,
      ),
    unsavedEdits &&
      marker(
        'may be stale',
        `${displayPath} has unsaved changes in the editor, which the diff did not show.`,
      ),
    content !== undefined &&
      `The person edited the proposal. Write this content in its place:\n${content}`,
  ];
  return {
    content: [{ type: 'text', text: lines.filter(Boolean).join('\n') }],
    structuredContent: {
      accepted,
      ...(content !== undefined && { content }),
      ...(fileChanged && { fileChanged }),
      ...(unsavedEdits && { unsavedEdits }),
    },
  };
}
