import type { Client, Provider } from '@vscode-mcp/api';
import { messageOf, TIMED_OUT, within } from '@vscode-mcp/base';
import { itemProblem } from '../../protocol/mcp/shapes';
import { withoutRepeats, type List } from '../../protocol/service';
import type { ProviderEntry } from './provider-entry';

/** Just under the promised 2 s, which includes our own work. */
const LIST_WAIT_MS = 1900;

const SOURCES: Record<List['field'], (provider: Provider, client: Client) => unknown> = {
  resources: ({ resources }, client) => resources?.list(client),
  resourceTemplates: ({ resources }, client) => resources?.templates?.(client),
  prompts: ({ prompts }, client) => prompts?.list(client),
};

/** The providers' resources, templates or prompts. One that is slow or wrong costs only its own. */
export async function listOf(
  list: List,
  entries: readonly ProviderEntry[],
  { id, name, directory }: Client,
): Promise<unknown[]> {
  const lists = entries.map(async (entry) => {
    try {
      const asked = Promise.resolve(SOURCES[list.field](entry.provider, { id, name, directory }));
      const items = await within(asked, LIST_WAIT_MS);
      if (items === TIMED_OUT) throw new Error('it has not answered in 2 s');
      // The copy proves that they can be sent.
      const copies = JSON.parse(JSON.stringify(items ?? [])) as unknown[];
      return copies.filter((item) => {
        const problem = itemProblem(list.field, item);
        if (problem) entry.warn(`Dropped one of its ${list.field}: ${problem}.`);
        return !problem;
      });
    } catch (error) {
      entry.warn(`Its ${list.field} are not listed: ${messageOf(error)}.`);
      return [];
    }
  });
  return withoutRepeats(list, (await Promise.all(lists)).flat());
}
