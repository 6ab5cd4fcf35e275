import type { SideEndpoint, SideEndpointOptions } from '@vscode-mcp/api';
import type { DisposableStore } from '@vscode-mcp/base';
import type { Services } from '../services';

/** What a companion protocol is started with. */
export interface CompanionContext extends Services {
  /** Disposed when the companion is turned off. */
  readonly store: DisposableStore;
  /** On the port that it had before a reload, where that is free. */
  openEndpoint(options: Omit<SideEndpointOptions, 'preferredPort'>): Promise<SideEndpoint>;
  /** For terminals that open from now on. */
  setVariable(name: string, value: string): void;
  warn(error: unknown): void;
}
