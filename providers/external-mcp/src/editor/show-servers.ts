import type { StatusItem } from '@vscode-mcp/api';
import { inert } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { revealSetting } from '../internals/reveal-setting';
import type { Manager } from '../manager';
import { problemItem, questionItem, serverItem, type ServerOverview } from '../status';

interface Choice extends vscode.QuickPickItem {
  readonly run?: () => unknown;
}

const ICONS = { ok: 'pass', busy: 'sync', off: 'circle-slash', failed: 'error' };
const { executeCommand } = vscode.commands;
const showLogs: Choice = {
  label: '$(output) Show Logs',
  run: () => executeCommand('vscode-mcp.showLogs'),
};

/** @param id The server whose row was clicked. */
export async function showServers(manager: Manager, id?: string): Promise<void> {
  const { servers, problems } = await manager.inspect();
  const clicked = servers.find(({ definition }) => definition.id === id);
  if (clicked) return showServer(manager, clicked);
  const placeHolder =
    servers.length > 0
      ? 'Choose a server to see its tools or to restart it'
      : 'No servers yet. Add them to .mcp.json or to your settings.';
  await choose({ title: 'External MCP Servers', placeHolder }, [
    ...problems.map((problem) => toChoice(problemItem(problem), () => openSource(problem.file))),
    ...servers.map((server) => toChoice(serverItem(server), () => showServer(manager, server))),
    separator(''),
    { label: '$(refresh) Restart All', run: () => manager.reload() },
    showLogs,
    { label: '$(gear) Edit Your Own Servers', run: () => openSource(undefined) },
  ]);
}

/** Goes to what waits for the person, by way of a list if there are several. */
export async function attendServers(manager: Manager, id?: string): Promise<void> {
  if (id !== undefined) return manager.attend(id);
  const { servers, questions } = await manager.inspect();
  const choices = [
    ...questions.map((question) => toChoice(questionItem(question), question.attend)),
    ...servers
      .filter(({ need }) => need)
      .map((server) => toChoice(serverItem(server), () => manager.attend(server.definition.id))),
  ];
  if (choices.length === 1) await choices[0]!.run!();
  else if (choices.length > 1) await choose({ title: 'MCP Servers That Need You' }, choices);
}

async function showServer(manager: Manager, server: ServerOverview): Promise<void> {
  const { definition, state, tools, need } = server;
  const { id, plan } = definition;
  const hasValues = plan.kind === 'run' && plan.inputs.length > 0 && need !== 'input';
  const access: (Choice | false)[] = [
    need === 'sign-in' && { label: '$(sign-in) Sign In', run: () => manager.attend(id) },
    server.isSignedIn === true && {
      label: '$(sign-out) Sign Out',
      run: () => manager.forget(id, 'sign-in'),
    },
    need === 'input' && { label: '$(key) Enter Values', run: () => manager.attend(id) },
    hasValues && {
      label: '$(clear-all) Forget Entered Values',
      run: () => manager.forget(id, 'input'),
    },
  ];
  const title = inert(`${definition.name}: ${serverItem(server).description}`);
  return choose({ title, placeHolder: 'reason' in state ? inert(state.reason) : undefined }, [
    ...access.filter((choice) => choice !== false),
    { label: '$(refresh) Restart', run: () => manager.restart(id) },
    showLogs,
    { label: '$(edit) Edit Configuration', run: () => openSource(definition.source.file) },
    separator('Tools, as the server describes them'),
    ...tools.map(({ name, description }) => ({
      label: inert(name),
      description: inert(description.replace(/\s+/g, ' ')),
    })),
  ]);
}

async function choose(options: vscode.QuickPickOptions, choices: Choice[]): Promise<void> {
  const matching = { matchOnDescription: true, matchOnDetail: true };
  const choice = await vscode.window.showQuickPick(choices, { ...options, ...matching });
  await choice?.run?.();
}

function toChoice(item: StatusItem, run: () => unknown): Choice {
  return {
    label: `$(${ICONS[item.state ?? 'off']}) ${inert(item.label)}`,
    description: inert(item.description ?? ''),
    detail: inert(item.detail?.replaceAll('\n', ' ') ?? '', 500),
    run,
  };
}

function separator(label: string): Choice {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}

function openSource(file: string | undefined): Thenable<unknown> {
  if (file === undefined) return revealSetting('vscode-mcp.mcpServers');
  return executeCommand('vscode.open', vscode.Uri.file(file));
}
