import type { Client, Tool, ToolResult } from '@vscode-mcp/api';
import { defineTool, Needed, Optional } from '@vscode-mcp/base';
import { planProposal } from '../diff/proposal-input';
import type { Review, Reviews } from '../diff/reviews';
import { diagnosticsTool } from './claude-diagnostics';

class TabInput {
  @Needed('string', 'The name by which close_tab finds the diff.')
  tab_name!: string;
}

class OpenDiffInput extends TabInput {
  @Needed('non-empty string', 'The file to change. It need not exist.')
  old_file_path!: string;

  @Optional('string', 'The same file.')
  new_file_path?: string;

  @Needed('string', 'The whole proposed content.')
  new_file_contents!: string;
}

/** The client reads fixed words in these results, and writes the file itself. */
export function createClaudeTools(reviews: Reviews): Tool[] {
  const tabNames = new Map<Review, string>();

  async function close({ id }: Client, tabName?: string): Promise<number> {
    const chosen = [...tabNames]
      .filter(([{ proposal }, name]) => proposal.client.id === id && name === (tabName ?? name))
      .map(([review]) => review);
    for (const review of chosen) review.end('closed');
    await Promise.all(chosen.map(({ outcome }) => outcome));
    return chosen.length;
  }

  return [
    defineTool({
      name: 'openDiff',
      description: 'Opens an editable diff, and waits until the person accepts or rejects it.',
      effect: 'show',
      input: OpenDiffInput,
      prepare({ old_file_path: filePath, new_file_path, new_file_contents: newContent }, context) {
        if (new_file_path && context.resolvePath(new_file_path) !== context.resolvePath(filePath)) {
          throw new Error('A diff changes one file. Give the same path as old and new.');
        }
        return planProposal({ filePath, newContent }, context, true);
      },
      async run({ tab_name }, { signal }, proposal) {
        const review = reviews.open(proposal, signal);
        tabNames.set(review, tab_name);
        try {
          await review.shown;
          const { ending, edited = proposal.content } = await review.outcome;
          // Never TAB_CLOSED, which the client takes for consent.
          return ending === 'accepted'
            ? words('FILE_SAVED', edited)
            : words('DIFF_REJECTED', tab_name);
        } finally {
          tabNames.delete(review);
        }
      },
    }),
    defineTool({
      name: 'close_tab',
      description: 'Closes one of your diffs.',
      effect: 'show',
      input: TabInput,
      run: ({ tab_name }, { client }) => close(client, tab_name).then(() => 'TAB_CLOSED'),
    }),
    defineTool({
      name: 'closeAllDiffTabs',
      description: 'Closes all of your diffs.',
      effect: 'show',
      run: async (_input, { client }) => `CLOSED_${await close(client)}_DIFF_TABS`,
    }),
    diagnosticsTool(),
  ];
}

function words(...texts: string[]): ToolResult {
  return { content: texts.map((text) => ({ type: 'text', text })) };
}
