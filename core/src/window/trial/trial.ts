// `vscode-mcp doctor --try`. One approval covers its calls, since nothing in them comes from the caller.
import type { Call, Tool } from '@vscode-mcp/api';
import { defineTool, inTemporaryFolder, realPath, textResult } from '@vscode-mcp/base';
import { TRY_PROVIDERS, type TrialReport, type TrialStep } from '@vscode-mcp/base';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import os from 'node:os';
import { inject, Lifecycle, scoped } from 'tsyringe';
import { Clients } from '../clients/clients';
import { Notifications } from '../clients/notifications';
import { Policy } from '../pipeline/policy';
import { PORTS, type Ports } from '../ports';
import type { ProviderEntry } from '../registry/provider-entry';
import { checkTool, type RegisteredTool } from '../registry/registered-tool';
import { Registry } from '../registry/registry';
import { LocalServices, type ToolSource } from '../serving/local-service';
import { runStep, type CallTool, type Step } from './step';
import { ownTrial, STEPS, trialToolOf } from './steps';

@scoped(Lifecycle.ContainerScoped)
export class Trial {
  readonly tool: Tool = defineTool({
    name: TRY_PROVIDERS,
    description: 'Uses each provider once in a scratch folder, and says which work.',
    effect: 'execute',
    internal: true,
    prepare: () => ({
      summary:
        'Try each provider in a temporary folder: run echo and two small programs, edit files there, and show a diff.',
    }),
    run: async (_input, call) => ({
      ...textResult('The providers were tried.'),
      _meta: { 'vscode-mcp/trial': await this.run(call) },
    }),
  });

  constructor(
    @inject(LocalServices) private readonly services: LocalServices,
    @inject(Registry) private readonly registry: Registry,
    @inject(Clients) private readonly clients: Clients,
    @inject(Notifications) private readonly notifications: Notifications,
    @inject(Policy) private readonly policy: Policy,
    @inject(PORTS) private readonly ports: Ports,
  ) {}

  private async run(call: Call): Promise<TrialReport> {
    const editor = this.ports.workspace.value.describeEditor?.();
    const steps: TrialStep[] = [];
    const patches: Record<string, boolean> = {};
    const left: string[] = [];
    const scratch = await inTemporaryFolder(async (made) => {
      const folder = realPath(made);
      const { callTool, end } = this.clientIn(folder, call.client.name);
      const others = this.registry.providers
        .filter((entry) => !isOurs(entry) && entry.provider.trial)
        .map(({ id }) => ownTrial(`the provider ${id}`, id));
      for (const step of [...STEPS, ...others]) {
        if (call.signal.aborted) break;
        call.progress({ message: `Trying ${step.name}` });
        const isInstalled = editor?.extensions[step.extension] !== undefined;
        const outcome =
          (others.includes(step) ? undefined : this.obstacleTo(step, isInstalled)) ??
          (await runStep(step, { folder, callTool, patches, left, signal: call.signal }));
        steps.push({ name: step.name, ...outcome });
      }
      end();
      return folder;
    });
    if (existsSync(scratch)) left.push(`${scratch} could not be removed.`);
    steps.push({
      name: 'cleaning up',
      result: left.length > 0 ? 'failed' : 'ok',
      detail: left.join(' ') || 'What was opened is closed, and the scratch folder is gone.',
    });
    const system = `${os.type()} ${os.release()} ${process.arch}, Node ${process.versions.node}`;
    return { editor, system, home: os.homedir(), steps, patches };
  }

  private obstacleTo(step: Step, isInstalled: boolean): Omit<TrialStep, 'name'> | undefined {
    const id = `vscode-mcp.${step.extension}`;
    if (!this.registry.providers.some(({ extensionId }) => extensionId === id)) {
      return isInstalled
        ? { result: 'failed', detail: `${id} is installed, but has not started.` }
        : { result: 'not tried', detail: `${id} is not installed, or is disabled.` };
    }
    // Before anything starts, since the tool that ends it may be the one that is off.
    const off = step.tools.find((name) => this.policy.isDisabled(name));
    const detail = off ? `${off} is switched off in vscode-mcp.disabledTools.` : step.lacks?.();
    return detail ? { result: 'not tried', detail } : undefined;
  }

  /** A client of its own, so that "your terminal" or "your session" is never one of the caller's. */
  private clientIn(scratch: string, name: string): { callTool: CallTool; end(): void } {
    const { registry, clients, notifications } = this;
    const own = registry.providers.flatMap(trialTool);
    const tools: ToolSource = {
      list: (without) => registry.list(without),
      find: async (tool, without) =>
        own.find(({ listing }) => listing.name === tool) ?? registry.find(tool, without),
    };
    const service = this.services.create({ tools, clients, notifications, scratch });
    // To ask `external-mcp` for its tools would start the person's servers.
    const without = this.registry.providers
      .filter((entry) => entry.id === 'external-mcp' || !isOurs(entry))
      .map(({ id }) => id);
    const caller = { id: `trial:${randomUUID()}`, name, without };
    const silent = { progress: () => undefined, log: () => undefined };
    return {
      callTool: (tool, input, signal) =>
        service.callTool({ name: tool, arguments: input, caller, signal, ...silent }),
      end: () => clients.end(caller.id),
    };
  }
}

function isOurs({ extensionId }: ProviderEntry): boolean {
  return extensionId.startsWith('vscode-mcp.');
}

/** As a tool it passes the pipeline, and so the record. Only the trial's own client is offered it. */
function trialTool(entry: ProviderEntry): RegisteredTool[] {
  const { id, provider } = entry;
  if (!provider.trial) return [];
  const tool = defineTool({
    name: trialToolOf(id),
    description: `The trial of ${id}.`,
    effect: 'execute',
    run: (_input, call) => provider.trial!(call),
  });
  return [checkTool(tool, entry)];
}
