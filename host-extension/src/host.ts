// The composition root in the editor: gives the core its ports, and exports the provider API.
import type { API, HostExtension } from '@vscode-mcp/api';
import {
  createRuntime,
  hideSecrets,
  installLauncher,
  StateFolder,
  type Log,
  type Person,
  type Runtime,
} from '@vscode-mcp/core';
import { cutMiddle, DisposableStore, inert, messageOf, within } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { Approvals } from './approvals/approvals';
import { registerCommands } from './commands';
import { offerToChat, offerToConnect } from './connect';
import { askConsent } from './consent';
import { PROVIDER_ACTIVATION_MS } from './delays';
import { watchSettings, watchWorkspace } from './editor-state';
import { roundTrip } from './internals/round-trip';
import { ReadOnlyDocuments } from './read-only-documents';
import { offerThroughRelay } from './relay';
import { Snapshots } from './snapshots';
import { StatusBar } from './status-bar';
import { Toasts } from './toasts';
import { openCall, openSetting } from './view/open';
import { SideBar } from './view/side-bar';

const MAX_LOG_LINE_BYTES = 64_000;

let stop: (() => Promise<void>) | undefined;

/** The editor waits for this, and not for subscriptions. */
export async function stopHost(): Promise<void> {
  await stop?.();
}

export function startHost(context: vscode.ExtensionContext): HostExtension {
  const store = new DisposableStore();
  let isStopping = false;

  const channel = store.add(vscode.window.createOutputChannel('VS Code MCP', { log: true }));
  const log: Log = (level, line) => {
    if (store.isDisposed || isStopping) return;
    const write = channel[level === 'warning' ? 'warn' : level] ?? channel.info;
    write(hideSecrets(cutMiddle(line, MAX_LOG_LINE_BYTES)));
  };
  const toasts = new Toasts();
  const showNotice: Person['showNotice'] = (notice, signal) =>
    toasts.show({ ...notice, message: inert(notice.message, 900) }, signal);
  const warn = (message: string): void => {
    log('warning', message);
    void showNotice({ message, isWarning: true });
  };
  const documents = store.add(new ReadOnlyDocuments());
  const snapshots = store.add(new Snapshots());
  const approvals = new Approvals(documents, snapshots, toasts);
  const settings = store.add(watchSettings());
  const state = new StateFolder();
  const { runtime } = store.add(
    createRuntime({
      log,
      state,
      settings,
      roundTrip,
      workspace: store.add(watchWorkspace()),
      person: {
        warn,
        askConsent,
        showNotice,
        askApproval: (request, signal) => approvals.ask(request, signal),
      },
    }),
  );
  stop = () => {
    isStopping = true;
    return runtime.endCalls().finally(() => store.dispose());
  };
  store.add(new StatusBar(runtime, approvals, settings));
  store.add(registerCommands({ runtime, approvals, channel, state }));
  const sources = { runtime, approvals, settings, openSetting };
  store.add(
    new SideBar({ ...sources, openCall: (entry) => openCall(entry, runtime, snapshots) }, state),
  );

  const started = start(runtime, context, state, log);
  store.add(offerToChat(state, () => started.then(() => runtime.identity.info.id)));
  store.add(offerThroughRelay(runtime, started));
  started
    .then(
      () => offerToConnect(state, showNotice),
      (error: unknown) =>
        warn(
          `Agents cannot reach this window: ${messageOf(error)}. Make ${state.root} writable, then reload the window.`,
        ),
    )
    .catch((error: unknown) => log('warning', `Could not offer to connect: ${messageOf(error)}`));

  return {
    getAPI(version: number): API {
      if (version === 1) return runtime.api.v1;
      throw new Error(`This VS Code MCP has API version 1, not ${version}. Update it.`);
    },
  };
}

async function start(
  runtime: Runtime,
  context: vscode.ExtensionContext,
  state: StateFolder,
  log: Log,
): Promise<void> {
  // Some clients read the tool list once only, so nobody is let in before it is whole.
  const providers = vscode.extensions.all.filter(({ packageJSON }) =>
    (packageJSON as { extensionDependencies?: string[] }).extensionDependencies?.includes(
      context.extension.id,
    ),
  );
  await within(
    Promise.allSettled(providers.map((each) => each.activate())),
    PROVIDER_ACTIVATION_MS,
  );

  // The window is of use without it, and an older launcher may still be there.
  await installLauncher(state, context.asAbsolutePath('cli.cjs')).catch((error: unknown) =>
    log('warning', `Could not update the launcher: ${messageOf(error)}`),
  );
  await runtime.start((port) => {
    const variables = context.environmentVariableCollection;
    variables.description = 'Tells agents in this terminal which window they are in.';
    const values = { VSMCP_PORT: String(port), VSMCP_SESSION_ID: runtime.identity.info.id };
    for (const [name, value] of Object.entries(values)) variables.replace(name, value);
    // The collection does not reach terminals whose shell an extension starts itself.
    Object.assign(process.env, values);
  });
}
