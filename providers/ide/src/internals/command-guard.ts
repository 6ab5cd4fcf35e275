const HARMLESS = ['vscode-mcp.showLogs', 'vscode-mcp.showServers'];
const TYPES_IN_TERMINAL = 'workbench.action.terminal.sendSequence';

/** Commands that give, or take away, an answer that is the person's to give. */
const ANSWERING = [
  /^vscode-mcp\./,
  /^notification\./,
  // Focusing a notification is the first step to pressing its button with a list command.
  /^notifications\.(focus|clear|showList|toggleList)/,
  // Accepting in the command palette would run any of the others.
  /^quickInput\.accept/,
  /^workbench\.action\.(a|alternativeA)cceptSelectedQuickOpenItem$/,
  /^workbench\.action\.quickOpen(Navigate|Select)/,
  /^workbench\.action\.chat\.(accept|skip)(Tool|Elicitation)/,
  /^workbench\.(banner|dialog)\./,
];

/**
 * The first refused command that a call names: as itself, anywhere among its arguments (which is
 * how `runCommands` and its like take them), or in a `command:` link.
 */
export function refusedCommand(command: string, args: unknown): string | undefined {
  const queue: unknown[] = [command, args];
  for (const value of queue) {
    if (typeof value === 'string') {
      if (!HARMLESS.includes(value) && ANSWERING.some((pattern) => pattern.test(value)))
        return value;
      const link = /^\s*command:\/*([^?#]*)\??(.*)$/is.exec(value);
      if (link) queue.push(decoded(link[1]!), linkArguments(link[2]!));
    } else if (typeof value === 'object' && value !== null) {
      const { scheme, path, query } = value as Record<string, unknown>;
      if (typeof scheme === 'string' && typeof path === 'string')
        queue.push(`${scheme}:${path}?${typeof query === 'string' ? query : ''}`);
      for (const member of Object.values(value)) queue.push(member);
    }
  }
  return undefined;
}

/** What the call would type into a terminal, itself or through a command such as `runCommands`. */
export function typedText(command: string, args: unknown): string | undefined {
  const texts = leavesOf([command, args]).filter((value) => typeof value === 'string');
  if (!texts.includes(TYPES_IN_TERMINAL)) return undefined;
  return texts.filter((text) => text !== command && text !== TYPES_IN_TERMINAL).join('\n');
}

/** The values within nested lists and objects. */
export function leavesOf(value: unknown, isLeaf = (_: object): boolean => false): unknown[] {
  if (typeof value !== 'object' || value === null || isLeaf(value)) return [value];
  return Object.values(value).flatMap((member) => leavesOf(member, isLeaf));
}

/** The editor decodes a link's query up to twice. */
function linkArguments(query: string): unknown {
  for (const text of [decoded(decoded(query)), decoded(query), query]) {
    try {
      return JSON.parse(text.replace(/#[^"\]}]*$/, ''));
    } catch {
      continue;
    }
  }
  return undefined;
}

function decoded(text: string): string {
  return text.replace(/%([0-7][\da-f])/gi, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
}
