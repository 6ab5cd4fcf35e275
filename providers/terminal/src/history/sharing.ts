import type { Client, Registration } from '@vscode-mcp/api';
import { DisposableStore, Emitter, inert } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { Recorder } from './recorder';

const SETTING = 'vscode-mcp.shareTerminals';
const SHARE_COMMAND = 'vscode-mcp.shareTerminals';
const STOP_COMMAND = 'vscode-mcp.stopSharingTerminals';
const [ALLOW, ALWAYS, DENY] = ['Allow', 'Always Allow Reading My Terminals', 'Deny'];

/** Whether agents may read the person's own terminals. Nothing is recorded unless they may. */
export class Sharing extends DisposableStore {
  /** Only while they are shared. */
  recorder?: Recorder;
  /** For this window, until it closes or the setting changes. */
  private answer?: boolean;
  private isAsking = false;
  private readonly changed = new Emitter();

  readonly onDidChange = this.changed.event;

  constructor(private readonly registration: Registration) {
    super();
    this.defer(() => this.recorder?.dispose());
    this.add(vscode.commands.registerCommand(SHARE_COMMAND, () => this.share()));
    this.add(vscode.commands.registerCommand(STOP_COMMAND, () => this.decide(false)));
    this.add(
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration(SETTING)) this.decide(undefined);
      }),
    );
    this.update();
  }

  /** Why they are not shared, where the person has decided so. */
  get refusal(): string | undefined {
    if (setting() === 'never') return `the setting ${SETTING} is "never"`;
    return this.answer === false ? 'they have declined' : undefined;
  }

  /** Not in a dialog, which would take the keys that they are typing. */
  ask({ name }: Client): void {
    if (this.isAsking) return;
    this.isAsking = true;
    this.update();
    const message = `${inert(name, 40)} asks to read your own terminals. If you allow it, agents in this window can read the commands that you run from now on and their output, secrets included.`;
    void vscode.window.showWarningMessage(message, ALLOW, ALWAYS, DENY).then(async (choice) => {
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
    this.isAsking = false;
    this.update();
    this.changed.fire();
  }

  private update(): void {
    const isShared = !this.refusal && (this.answer ?? setting() === 'always');
    if (isShared) this.recorder ??= new Recorder();
    else {
      this.recorder?.dispose();
      this.recorder = undefined;
    }
    const isWanted = this.isAsking ? 'an agent asks to read them' : 'not shared';
    this.registration.setStatus([
      {
        label: 'Your own terminals',
        description: isShared ? 'shared with agents' : isWanted,
        detail: isShared ? 'Click to stop sharing them.' : 'Click to share them in this window.',
        state: isShared ? 'ok' : 'off',
        needsPerson: this.isAsking,
        command: isShared ? STOP_COMMAND : SHARE_COMMAND,
      },
    ]);
  }
}

function setting(): unknown {
  return vscode.workspace.getConfiguration().get(SETTING);
}
