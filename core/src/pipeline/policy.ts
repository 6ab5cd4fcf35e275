import { Emitter, messageOf } from '@vscode-mcp/kit';
import { isDeepStrictEqual } from 'node:util';
import picomatch from 'picomatch';
import { inject, injectable } from 'tsyringe';
import {
  PERSON,
  SETTINGS,
  WORKSPACE,
  type Person,
  type Settings,
  type Watched,
  type Workspace,
} from '../ports';
import type { RecordedDecision } from '../record/entry';
import { parseRules, type CommandRule } from '../rules/rule-matching';
import { PAUSED } from '../service';
import type { Allowance } from '../state/allowances';
import { Decisions } from '../state/decisions';
import { Pause } from '../state/pause';
import { decide, type Decision, type Proposal } from './decide';
import { PrivateFiles } from './private-files';
import { requestFor } from './request';
import { displayPath } from './workspace-paths';

/** The person, or their settings, said no. */
export class Refusal extends Error {
  constructor(
    readonly decision: RecordedDecision,
    message: string,
  ) {
    super(message);
  }
}

interface Compiled {
  readonly settings: Settings;
  readonly disabled: readonly ((name: string) => boolean)[];
  readonly rules: readonly CommandRule[];
}

/** Puts `decide` to work: gives it the present state, asks the person, and stores their answer. */
@injectable()
export class Policy {
  private readonly changed = new Emitter();
  private cache?: Compiled;

  readonly onDidChange = this.changed.event;

  constructor(
    @inject(SETTINGS) private readonly settings: Watched<Settings>,
    @inject(WORKSPACE) private readonly workspace: Watched<Workspace>,
    @inject(PERSON) private readonly person: Person,
    @inject(Decisions) private readonly decisions: Decisions,
    @inject(Pause) private readonly pause: Pause,
    @inject(PrivateFiles) private readonly privateFiles: PrivateFiles,
  ) {}

  get trustedAgents(): readonly string[] {
    return this.decisions.read().trustedAgents;
  }

  get allowances(): readonly Allowance[] {
    return this.decisions.read().allowed;
  }

  get rules(): readonly CommandRule[] {
    return this.compiled().rules;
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

  async setAllowed(allowances: readonly Allowance[], isAllowed: boolean): Promise<void> {
    const isOther = (each: Allowance): boolean =>
      !allowances.some((given) => isDeepStrictEqual(given, each));
    await this.decisions.update(({ allowed }) => ({
      allowed: [...allowed.filter(isOther), ...(isAllowed ? allowances : [])],
    }));
    this.changed.fire();
  }

  isDisabled(toolName: string): boolean {
    return this.compiled().disabled.some((matches) => matches(toolName));
  }

  /** @throws {Refusal} If the tool may not be called at all. */
  assertCallable(toolName: string): void {
    if (this.pause.isOn) throw new Refusal('paused', PAUSED);
    if (this.isDisabled(toolName)) {
      const why = `${toolName} is disabled by the setting vscode-mcp.disabledTools.`;
      throw new Refusal('disabled', why);
    }
  }

  /**
   * @returns On what grounds the call may run now.
   * @throws {Refusal} If it may not.
   */
  async authorize(
    proposal: Proposal,
    signal: AbortSignal,
    onAsk: () => void,
  ): Promise<RecordedDecision> {
    const decision = this.decide(proposal);
    if (decision.kind === 'run') return decision.grounds;

    onAsk();
    const { folders } = this.workspace.value;
    const request = requestFor(proposal, decision, (file) => displayPath(file, folders));
    const answer = await this.person.askApproval(request, signal);
    signal.throwIfAborted();
    if (answer === 'deny') {
      const why = `The user denied this call to ${request.toolName}. Ask them how to go on.`;
      throw new Refusal('denied', why);
    }
    try {
      if (answer === 'always') await this.setAllowed(decision.allowances, true);
      if (answer === 'trust') await this.setTrust(proposal.clientName, true);
    } catch (error) {
      this.person.warn(
        `The call was allowed once, but your answer was not stored: ${messageOf(error)}`,
      );
    }
    // The settings may have changed while the question was open.
    this.decide(proposal);
    return 'allowed';
  }

  private decide(proposal: Proposal): Exclude<Decision, { kind: 'refuse' }> {
    this.assertCallable(proposal.tool.listing.name);
    const folders = this.workspace.value.folders.map(({ path }) => path);
    const decision = decide(proposal, {
      approvalMode: this.settings.value.approvalMode,
      settings: this.rules,
      folders,
      stored: () => this.decisions.read(),
      namesPrivate: (word, cwd) => this.privateFiles.isNamedBy(word, cwd ?? folders[0] ?? '.'),
    });
    if (decision.kind === 'refuse') throw new Refusal(decision.grounds, decision.why);
    return decision;
  }

  private compiled(): Compiled {
    const settings = this.settings.value;
    if (this.cache?.settings !== settings) {
      const disabled = settings.disabledTools.filter(Boolean).map((glob) => picomatch(glob));
      this.cache = { settings, disabled, rules: parseRules(settings.commandRules) };
    }
    return this.cache;
  }
}
