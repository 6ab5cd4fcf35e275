import type { Disposable } from '@vscode-mcp/api';
import type { Runtime, StateFolder } from '@vscode-mcp/core';
import { inert } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import type { Approvals } from './approvals/approvals';
import { connectAgent } from './connect';

interface Parts {
  readonly runtime: Runtime;
  readonly approvals: Approvals;
  readonly channel: vscode.OutputChannel;
  readonly state: StateFolder;
}

export function registerCommands({ runtime, approvals, channel, state }: Parts): Disposable {
  const commands: Record<string, () => unknown> = {
    connectAgent: () => connectAgent(state),
    showLogs: () => channel.show(true),
    showApprovals: () => approvals.showAll(),
    revokeTrust: () => revokeTrust(runtime),
    pauseAgents: () => (runtime.policy.paused = true),
    resumeAgents: () => (runtime.policy.paused = false),
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`vscode-mcp.${name}`, run),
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
