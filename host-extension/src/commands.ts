import type { Disposable } from '@vscode-mcp/api';
import type { Runtime, StateFolder } from '@vscode-mcp/core';
import { inert, messageOf } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import type { Approvals } from './approvals/approvals';
import { ClickGuard } from './approvals/click-guard';
import { connectAgent } from './connect';
import type { RowTarget } from './view/row';
import type { Node } from './view/row-tree';

interface CommandContext {
  readonly runtime: Runtime;
  readonly approvals: Approvals;
  readonly channel: vscode.OutputChannel;
  readonly state: StateFolder;
}

export function registerCommands({
  runtime,
  approvals,
  channel,
  state,
}: CommandContext): Disposable {
  const { pause, policy } = runtime;
  const removals = new ClickGuard();
  const pauses = new ClickGuard();
  /** Each gets the subject of the row whose button was clicked, if one was. */
  const commands: Record<string, (on?: RowTarget) => unknown> = {
    connectAgent: () => connectAgent(state),
    showLogs: () => channel.show(true),
    showApprovals: () => {
      approvals.notifyAll();
      // Under Do Not Disturb, only the view shows them.
      return vscode.commands.executeCommand('vscode-mcp.overview.focus');
    },
    allowRequest: (on) => on?.kind === 'request' && on.approval.answer('allow'),
    denyRequest: (on) => on?.kind === 'request' && on.approval.answer('deny'),
    revokeTrust: (on) =>
      on?.kind === 'trust'
        ? removals.isRepeat() || policy.setTrust(on.clientName, false)
        : revokeTrust(runtime),
    removeAllowance: (on) =>
      on?.kind === 'allowance' && (removals.isRepeat() || policy.setAllowed([on.allowance], false)),
    undoCall: (on) => undoCall(runtime, on && 'id' in on ? on.id : undefined),
    pauseAgents: () => pause.set(true),
    resumeAgents: () => pause.set(false),
  };
  return vscode.Disposable.from(
    vscode.commands.registerCommand('vscode-mcp.previewRequest', approvals.preview, approvals),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`vscode-mcp.${name}`, async (...given: Partial<Node>[]) => {
        const subject = given[0]?.row?.subject;
        // Only a button of the view gives arguments. By a double click's second half, the pause
        // button has become its opposite, and a row may be gone.
        const isClick = given.length > 0;
        if (isClick && /^(pause|resume)Agents$/.test(name) && pauses.isRepeat()) return;
        if (isClick && /^(revokeTrust|undoCall)$/.test(name) && given[0] == null) return;
        await run(subject);
      }),
    ),
  );
}

async function revokeTrust({ policy }: Runtime): Promise<void> {
  const agents = policy.trustedAgents.map((name) => ({ label: inert(name), name }));
  if (agents.length === 0) {
    return void vscode.window.showInformationMessage('No agent is trusted in this workspace.');
  }
  const choice = await vscode.window.showQuickPick(agents, {
    placeHolder: 'Which agent should need approval again?',
  });
  if (choice) await policy.setTrust(choice.name, false);
}

async function undoCall({ activity }: Runtime, clickedId: string | undefined): Promise<void> {
  const entry = activity
    .list()
    .find(({ id, hasEdits }) =>
      clickedId ? id === clickedId : hasEdits && !activity.undos.isUndone(id),
    );
  if (!entry) {
    return void vscode.window.showInformationMessage(
      'No call has changed files that could be undone.',
    );
  }
  const what = `${inert(entry.tool)} in ${inert(entry.files.join(', '))}`;
  try {
    await activity.undos.undo(entry.id);
    void vscode.window.showInformationMessage(`Undid ${what}.`);
  } catch (error) {
    void vscode.window.showWarningMessage(
      `Could not undo ${what}. ${inert(messageOf(error), 600)}`,
    );
  }
}
