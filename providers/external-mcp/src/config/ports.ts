// What reading the configuration needs of the extension around it.
import type { Event, Registration } from '@vscode-mcp/api';
import type { Folder } from './definitions';

export interface Settings {
  readonly folders: readonly Folder[];
  readonly mcpServers: unknown;
  readonly maxListedTools: number;
  readonly hubPort: number;
  /** Its name is also the one that its chat gives as an MCP client. */
  readonly editor: { readonly name: string; readonly version: string };
}

export interface ConfigWindow extends Pick<Registration, 'log'> {
  /** Tells the person of a failure. The message may quote a server or a file. */
  alert(message: string): void;
  settings(): Settings;
  readonly onDidChangeSettings: Event<void>;
}
