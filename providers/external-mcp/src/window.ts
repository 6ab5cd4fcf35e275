import type { Event, Registration } from '@vscode-mcp/api';
import type { Folder } from './config/definitions';
import type { Target } from './config/entry';
import type { Connector } from './upstream/load';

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
  extends
    Reporter,
    Pick<Registration, 'requestConsent' | 'hasConsent' | 'forgetRefusals' | 'setStatus'> {
  /** A port, since only a bundle can load the source's modules on demand. */
  loadConnector(target: Target): Promise<Connector>;
  /** Whether the person has this file in front of them, or has unsaved changes in it. */
  isEditing(file: string): boolean;
  readonly onDidChangeEditing: Event<void>;
  /** Says, without taking the keys, that servers wait for consent. */
  offerReview(): void;
  settings(): Settings;
  readonly onDidChangeSettings: Event<void>;
}
