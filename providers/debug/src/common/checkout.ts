import type { CallContext } from '@vscode-mcp/api';

/**
 * The editor's tasks, tests and launch configurations are those of its own folders.
 * @throws If the agent works in another checkout, whose code they would not run.
 */
export function assertSameCheckout({ folders, projectFolders }: CallContext, what: string): void {
  const other = projectFolders.find((folder) => !folders.includes(folder));
  if (other === undefined) return;
  throw new Error(
    `You work in ${other}, but this window's ${what} would run the checkout in ${folders.join(', ')}. Run the command yourself, or use a window on your checkout.`,
  );
}
