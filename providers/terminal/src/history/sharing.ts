import type { Client, Registration } from '@vscode-mcp/api';
import { DisposableStore, Emitter, inert } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { Recorder } from './recorder';

const SETTING = 'vscode-mcp.shareTerminals';
const SHARE_COMMAND = 'vscode-mcp.shareTerminals';
const STOP_COMMAND = 'vscode-mcp.stopSharingTerminals';
const SHARE_DETAIL =
  'Click to share.\nAgents in this window can then read your commands and their output, secrets included.';
const [ALLOW, ALWAYS, DENY] = ['Allow', 'Always Allow', 'Deny'];

/**
 * Whether agents may read the person's own terminals. Until the person has answered, their commands
 * are kept in memory and shown to nobody: the one that is asked about has already run by then.
 */
export class Sharing extends DisposableStore {
  /** Unless they have refused. */
  private kept?: Recorder;
  /** For this window, until it closes or the setting changes. */
  private answer?: boolean;
  private asking?: AbortController;
  private readonly changed = new Emitter();

  readonly onDidChange = this.changed.event;

  constructor(private readonly registration: Registration) {
    super();
    this.defer(() => this.kept?.dispose());
    this.add(vscode.commands.registerCommand(SHARE_COMMAND, () => this.share()));
    this.add(vscode.commands.registerCommand(STOP_COMMAND, () => this.decide(false)));
    this.add(
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration(SETTING)) this.decide(undefined);
      }),
    );
    this.update();
  }

  /** Only while they are shared. */
  get recorder(): Recorder | undefined {
    return (this.answer ?? setting() === 'always') ? this.kept : undefined;
  }

  /** Why they are not shared, where the person has decided so. */
  get refusal(): string | undefined {
    if (setting() === 'never') return `the setting ${SETTING} is "never"`;
    return this.answer === false ? 'they have declined' : undefined;
  }

  /** Not in a dialog, which would take the keys that they are typing. */
  ask({ name }: Client): void {
    if (this.asking) return;
    const { signal } = (this.asking = new AbortController());
    this.update();
    const message = `${inert(name, 40)} asks to read your own terminals. If you allow it, agents in this window can read your recent and future commands and their output, secrets included. Always Allow covers every window.`;
    const notice = { message, buttons: [ALLOW, ALWAYS, DENY], isWarning: true };
    void this.registration.showNotice(notice, signal).then(async (choice) => {
      if (signal.aborted) return;
      if (choice === ALWAYS)
        await vscode.workspace.getConfiguration().update(SETTING, 'always', true);
      this.decide(choice ? choice !== DENY : this.answer);
    });
  }

  private share(): void {
    if (setting() !== 'never') return this.decide(true);
    void vscode.commands.executeCommand('workbench.action.openSettings', SETTING);
  }

  private decide(answer: boolean | undefined): void {
    this.answer = answer;
    this.asking?.abort();
    this.asking = undefined;
    this.update();
    this.changed.fire();
  }

  private update(): void {
    if (this.refusal) {
      this.kept?.dispose();
      this.kept = undefined;
    } else {
      this.kept ??= new Recorder();
    }
    const isShared = this.recorder !== undefined;
    const isWanted = this.asking ? 'an agent asks to read them' : 'not shared';
    this.registration.setStatus([
      {
        label: 'Your own terminals',
        description: isShared ? 'shared with agents' : isWanted,
        detail: isShared ? 'Click to stop sharing them.' : SHARE_DETAIL,
        state: isShared ? 'ok' : 'off',
        needsPerson: this.asking !== undefined,
        command: isShared ? STOP_COMMAND : SHARE_COMMAND,
      },
    ]);
  }
}

function setting(): unknown {
  return vscode.workspace.getConfiguration().get(SETTING);
}
