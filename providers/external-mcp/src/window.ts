import type { Event, Registration } from '@vscode-mcp/api';
import type { Folder } from './config/definitions';

export interface Reporter extends Pick<Registration, 'log'> {
  /** Tells the person of a failure. The message may quote a server or a file. */
  alert(message: string): void;
}

export interface Settings {
  readonly folders: readonly Folder[];
  readonly mcpServers: unknown;
  readonly maxListedTools: number;
  readonly hubPort: number;
}

/** All that the manager needs of the extension around it. */
export interface Window
  extends Reporter, Pick<Registration, 'requestConsent' | 'forgetRefusals' | 'setStatus'> {
  settings(): Settings;
  readonly onDidChangeSettings: Event<void>;
}
