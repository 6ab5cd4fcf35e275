import type { Disposable } from '@vscode-mcp/api';
import type { ProcessTree } from '@vscode-mcp/base';
import type * as vscode from 'vscode';
import type { PanelState } from '../internals/panel-state';
import type { Size } from '../output/emulator';
import type { Variables } from '../shells/variables';

/** A shell in a terminal tab, as a stream of text each way. */
export interface Engine extends Disposable {
  /** Whether the editor owns the terminal. It then answers programs' queries itself. */
  readonly integrated: boolean;
  /** A pty has none while the person types in a filter box. */
  readonly tab: vscode.Terminal | undefined;
  readonly pid: number | undefined;
  /** Until it resolves, the code with which the shell ends would be lost. */
  readonly launched?: Promise<void>;
  /** The variable, as `NAME=value`, that all which the shell starts inherits. */
  readonly mark: string;
  write(text: string): void;
  /** Brings its tab up, with the keyboard. */
  show(): void;
  /** Gives it a tab, if it has none yet. */
  join?(panel: PanelState): void;
  /** Shows on the tab whether it waits for input. */
  showWaiting(isWaiting: boolean): void;
  /** Writes to the tab, as a program in it would. With an editor's terminal, it comes back as data. */
  print(text: string): unknown;
  /** The tab's width, where no `resized` tells of it. */
  readColumns?(): Promise<number | undefined>;
  /**
   * Fetches output that the editor is holding back.
   * @param urgency `now` before a result is given, `periodic` while a call waits.
   * @returns False if the editor is too far behind to answer in time.
   */
  catchUp?(urgency: 'now' | 'periodic'): Promise<boolean>;
}

export interface EngineListener {
  data(text: string): void;
  /** The person has pressed keys in the tab. Only a pty of our own can tell. */
  typed(keys: string): void;
  /** Someone else has entered a line in the tab. */
  entered(line: string): void;
  /** The stream has closed, so output is being lost until `catchUp`. */
  interrupted(): void;
  resized(size: Size): void;
  /** With no code, the tab was closed or the shell was killed. */
  closed(exitCode: number | undefined): void;
}

export interface Launch {
  readonly name: string;
  readonly path: string;
  readonly args: readonly string[];
  readonly cwd: string;
  /** On top of the editor's environment. */
  readonly env: Variables;
  readonly panel: PanelState;
}

export function treeVariableOf({ env }: ProcessTree): string {
  return Object.entries(env)[0]!.join('=');
}
