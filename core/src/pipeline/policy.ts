import type { Client, Effect } from '@vscode-mcp/api';
import { Emitter, messageOf } from '@vscode-mcp/kit';
import picomatch from 'picomatch';
import { inject, injectable } from 'tsyringe';
import {
  PERSON,
  SETTINGS,
  type ApprovalAnswer,
  type Person,
  type Settings,
  type Watched,
} from '../ports';
import type { RegisteredTool } from '../registry/registered-tool';
import { Decisions } from '../state/decisions';

export interface Proposal {
  readonly tool: RegisteredTool;
  readonly client: Client;
  readonly effect: Effect;
  /** Display paths of the protected files that it writes. */
  readonly protectedFiles: readonly string[];
  readonly privateFiles: readonly string[];
  summary(): string;
  onAsk(): void;
}

/** The person, or their settings, said no. */
export class Refusal extends Error {}

/** Decides whether a call may run, asking the person where their settings leave it open. */
@injectable()
export class Policy {
  private readonly alwaysAllowed = new Set<string>();
  private readonly changed = new Emitter();
  private disabled?: { settings: Settings; matchers: ((name: string) => boolean)[] };
  private isPaused = false;

  readonly onDidChange = this.changed.event;

  constructor(
    @inject(SETTINGS) private readonly settings: Watched<Settings>,
    @inject(PERSON) private readonly person: Person,
    @inject(Decisions) private readonly decisions: Decisions,
  ) {}

  get paused(): boolean {
    return this.isPaused;
  }

  set paused(paused: boolean) {
    this.isPaused = paused;
    this.changed.fire();
  }

  get trustedAgents(): readonly string[] {
    return this.decisions.read().trustedAgents;
  }

  async setTrust(clientName: string, trusted: boolean): Promise<void> {
    await this.decisions.update(({ trustedAgents }) => ({
      trustedAgents: [
        ...trustedAgents.filter((name) => name !== clientName),
        ...(trusted ? [clientName] : []),
      ],
    }));
    this.changed.fire();
  }

  isDisabled(toolName: string): boolean {
    const settings = this.settings.value;
    if (this.disabled?.settings !== settings) {
      const matchers = settings.disabledTools.filter(Boolean).map((glob) => picomatch(glob));
      this.disabled = { settings, matchers };
    }
    return this.disabled.matchers.some((matches) => matches(toolName));
  }

  /** @throws {Refusal} If the tool may not be called at all. */
  assertCallable(toolName: string): void {
    if (this.isPaused) {
      throw new Refusal('The user has paused all agents in this window. Ask them to resume.');
    }
    if (this.isDisabled(toolName)) {
      throw new Refusal(`${toolName} is disabled by the setting vscode-mcp.disabledTools.`);
    }
  }

  /** @throws {Refusal} Unless the call may run now. */
  async authorize(proposal: Proposal, signal: AbortSignal): Promise<void> {
    const choices = this.choicesFor(proposal);
    if (!choices) return;

    proposal.onAsk();
    const { tool, client } = proposal;
    const toolName = tool.listing.name;
    const protectedLines = proposal.protectedFiles.map(
      (file) => `Changes the protected file ${file}`,
    );
    const summary = [
      proposal.summary(),
      ...protectedLines,
      ...proposal.privateFiles.map((file) => `Reads the private file ${file}`),
    ].join('\n');
    const answer = await this.person.askApproval(
      { clientName: client.name, toolName, summary, choices },
      signal,
    );
    signal.throwIfAborted();
    if (answer === 'deny') {
      throw new Refusal(`The user denied this call to ${toolName}. Ask them how to go on.`);
    }
    if (answer === 'always') this.alwaysAllowed.add(keyOf(tool));
    if (answer === 'trust') {
      await this.setTrust(client.name, true).catch((error: unknown) =>
        this.person.warn(
          `The agent was allowed once, but its trust was not stored: ${messageOf(error)}`,
        ),
      );
    }
    // The settings may have changed while the question was open.
    this.choicesFor(proposal);
  }

  /** The answers to offer, or nothing where no question is needed. */
  private choicesFor({
    tool,
    client,
    effect,
    protectedFiles,
    privateFiles,
  }: Proposal): ApprovalAnswer[] | undefined {
    const { name } = tool.listing;
    this.assertCallable(name);
    const isExternal = tool.tool.passthrough === true;
    const isProtected = protectedFiles.length > 0;
    if (!isExternal && !isProtected && (effect === 'read' || effect === 'show'))
      return privateFiles.length > 0 ? ['allow', 'deny'] : undefined;

    const { approvalMode } = this.settings.value;
    if (approvalMode === 'read-only') {
      throw new Refusal(
        `${name} was refused: vscode-mcp.approvalMode is read-only, and only the user can change it.`,
      );
    }
    if (isProtected || privateFiles.length > 0) return ['allow', 'deny'];
    if (approvalMode === 'auto' || this.alwaysAllowed.has(keyOf(tool))) return undefined;
    if (isExternal) return ['allow', 'always', 'deny'];
    return this.trustedAgents.includes(client.name)
      ? undefined
      : ['allow', 'always', 'deny', 'trust'];
  }
}

/** With its provider, so that another that takes over the name does not inherit the answer. */
function keyOf({ owner, listing }: RegisteredTool): string {
  return `${owner.id}/${listing.name}`;
}
