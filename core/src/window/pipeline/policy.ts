import { Emitter, messageOf } from '@vscode-mcp/base';
import { homedir } from 'node:os';
import { isDeepStrictEqual } from 'node:util';
import picomatch from 'picomatch';
import { inject, Lifecycle, scoped } from 'tsyringe';
import { PORTS, type Ports, type Settings } from '../ports';
import type { RecordedDecision } from '../record/entry';
import { parseRules, type CommandRule } from '../rules/rule';
import { CallError, PAUSED } from '../../protocol/service';
import type { Allowance } from '../decisions/allowances';
import { Decisions } from '../decisions/decisions';
import { Pause } from '../decisions/pause';
import { decide, type Decision, type ProposedCall } from './decide';
import { PrivateFiles } from '../files/private-files';
import { ProtectedFiles } from '../files/protected-files';
import { requestFor } from './request';
import { isInGitFolder, isInWorkspace } from '../files/workspace-bounds';
import { displayPath } from '../files/workspace-paths';

/** The person, or their settings, said no. */
export class Refusal extends CallError {
  constructor(
    readonly decision: RecordedDecision,
    message: string,
  ) {
    super(decision === 'paused' || decision === 'disabled' ? decision : 'refused', message);
  }
}

interface Compiled {
  readonly settings: Settings;
  readonly disabled: readonly ((name: string) => boolean)[];
  readonly rules: readonly CommandRule[];
}

/** Puts `decide` to work: gives it the present state, asks the person, and stores their answer. */
@scoped(Lifecycle.ContainerScoped)
export class Policy {
  private readonly changed = new Emitter();
  private cache?: Compiled;

  readonly onDidChange = this.changed.event;

  constructor(
    @inject(PORTS) private readonly ports: Ports,
    @inject(Decisions) private readonly decisions: Decisions,
    @inject(Pause) private readonly pause: Pause,
    @inject(PrivateFiles) private readonly privateFiles: PrivateFiles,
    @inject(ProtectedFiles) private readonly protectedFiles: ProtectedFiles,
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
    proposal: ProposedCall,
    signal: AbortSignal,
    onAsk: () => void,
  ): Promise<RecordedDecision> {
    const decision = this.decide(proposal);
    if (decision.kind === 'run') return decision.grounds;

    onAsk();
    const { folders } = this.ports.workspace.value;
    const request = requestFor(proposal, decision, (file) => displayPath(file, folders));
    const answer = await this.ports.person.askApproval(request, signal);
    signal.throwIfAborted();
    if (answer === 'deny') {
      const why = `The user denied this call to ${request.toolName}. Ask them how to go on.`;
      throw new Refusal('denied', why);
    }
    try {
      if (answer === 'always') await this.setAllowed(decision.allowances, true);
      if (answer === 'trust') await this.setTrust(proposal.clientName, true);
    } catch (error) {
      this.ports.person.warn(
        `The call was allowed once, but your answer was not stored: ${messageOf(error)}`,
      );
    }
    // The settings may have changed while the question was open.
    this.decide(proposal);
    return 'allowed';
  }

  private decide(proposal: ProposedCall): Exclude<Decision, { kind: 'refuse' }> {
    this.assertCallable(proposal.tool.listing.name);
    const folders = this.ports.workspace.value.folders.map(({ path }) => path);
    const decision = decide(proposal, {
      approvalMode: this.ports.settings.value.approvalMode,
      settings: this.rules,
      stored: () => this.decisions.read(),
      bounds: {
        defaultDirectory: folders[0] ?? homedir(),
        isInside: (file) => isInWorkspace(file, folders),
        isPrivate: this.privateFiles.has,
        hasPrivateName: this.privateFiles.hasName,
        isProtected: (file) => isInGitFolder(file) || this.protectedFiles.among([file]).length > 0,
      },
    });
    if (decision.kind === 'refuse') throw new Refusal(decision.grounds, decision.why);
    return decision;
  }

  private compiled(): Compiled {
    const settings = this.ports.settings.value;
    if (this.cache?.settings !== settings) {
      const disabled = settings.disabledTools.filter(Boolean).map((glob) => picomatch(glob));
      const earlier = this.cache?.rules ?? [];
      this.cache = { settings, disabled, rules: parseRules(settings.commandRules) };
      this.warnOfUnusable(this.cache.rules, earlier);
    }
    return this.cache;
  }

  private warnOfUnusable(rules: readonly CommandRule[], earlier: readonly CommandRule[]): void {
    const keys = new Set(rules.flatMap(({ unusable }) => unusable ?? []));
    for (const { unusable } of earlier) keys.delete(unusable!);
    if (keys.size === 0) return;
    const named = [...keys].map((key) => `"${key}"`).join(', ');
    this.ports.person.warn(
      `vscode-mcp.commandRules cannot use ${named}. Write a command's leading words, such as "git push". Until then such a rule allows nothing, and a program that it would restrict asks.`,
    );
  }
}
