import type { Elicitation, ElicitationAnswer, Event, Registration } from '@vscode-mcp/api';
import type { Browser } from './access/sign-in';
import type { SecretStorage } from './access/vault';
import type { Input } from './config/inputs';
import type { ConfigWindow } from './config/ports';
import type { ListName } from './upstream/catalog';
import type { connect } from './upstream/connect';

/** All that the manager needs of the extension around it. */
export interface Window
  extends
    ConfigWindow,
    Pick<Registration, 'requestConsent' | 'hasConsent' | 'forgetRefusals' | 'setStatus'> {
  /** Tells the host that a list has changed. */
  announce(list: ListName): void;
  /** A port, since only a bundle can load the source's modules on demand. */
  loadConnector(): Promise<typeof connect>;
  /** Whether the person has this file in front of them, or has unsaved changes in it. */
  isEditing(file: string): boolean;
  readonly onDidChangeEditing: Event<void>;
  /** Says, without taking the keys, that servers wait for consent. */
  offerReview(signal: AbortSignal): void;
  /** A notice that takes no keys. Resolves with the action that is clicked, if any ever is. */
  offer(
    message: string,
    actions: readonly string[],
    signal: AbortSignal,
  ): Promise<string | undefined>;
  showForm(
    serverName: string,
    question: Elicitation,
    signal: AbortSignal,
  ): Promise<ElicitationAnswer>;
  askInput(serverName: string, input: Input): Promise<string | undefined>;
  readonly browser: Browser;
  readonly secrets: SecretStorage;
  /** Ours alone, and shared by the editor's windows on this machine. */
  readonly storageFolder: string;
  /** Set in a remote window, which shares secret storage with windows on other machines. */
  readonly remoteMachine?: string;
}
