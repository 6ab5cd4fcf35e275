// Whether a call may run: a function of its plan, the settings and what the person has stored.
import type { PlannedCommand } from '@vscode-mcp/api';
import { isDeepStrictEqual } from 'node:util';
import type { ApprovalAnswer, Settings } from '../ports';
import type { Grounds } from '../record/entry';
import type { RegisteredTool } from '../registry/registered-tool';
import { whyNotAllowed, type Rules } from '../rules/allowing';
import { restrictionOn } from '../rules/restricting';
import { suggestRules } from '../rules/suggest-rules';
import type { Allowance } from '../decisions/allowances';
import type { StoredDecisions } from '../decisions/decisions';
import type { CallPlan } from '../plan';

export interface ProposedCall {
  readonly tool: RegisteredTool;
  readonly clientName: string;
  readonly plan: CallPlan;
  /** Display paths of the protected files that it writes. */
  readonly protectedFiles: readonly string[];
  /** Display paths of the private files that it reads. */
  readonly privateFiles: readonly string[];
  /** The files outside the workspace that it reads. */
  readonly outsideFiles: readonly string[];
  /** It is a step of the trial, which was approved as a whole. */
  readonly isInTrial?: boolean;
}

export interface PolicyState extends Omit<Rules, 'stored'> {
  readonly approvalMode: Settings['approvalMode'];
  /** It reads the disk, so it is asked only where the answer matters. */
  stored(): StoredDecisions;
}

export interface ApprovalQuestion {
  readonly kind: 'ask';
  readonly reason: string;
  readonly choices: readonly ApprovalAnswer[];
  /** What Always Allow would store. */
  readonly allowances: readonly Allowance[];
}

export type Decision =
  | { readonly kind: 'run'; readonly grounds: Grounds | 'allowed' }
  | {
      readonly kind: 'refuse';
      readonly grounds: 'denied-by-rule' | 'read-only';
      readonly why: string;
    }
  | ApprovalQuestion;

export function decide(proposal: ProposedCall, standing: PolicyState): Decision {
  const { tool, plan, protectedFiles, privateFiles, outsideFiles } = proposal;
  const { name } = tool.listing;
  const restrictions = ruledCommands(plan).flatMap(
    (command) => restrictionOn(command, { ...standing, stored: [] }) ?? [],
  );
  const denial = restrictions.find(({ verdict }) => verdict === 'deny');
  if (denial) {
    const why = `${name} was denied by ${denial.reason} in vscode-mcp.commandRules, and nothing ran. Do not work around it: ask the user.`;
    return { kind: 'refuse', grounds: 'denied-by-rule', why };
  }

  const changes = plan.effect === 'write' || plan.effect === 'execute';
  const isGated = changes || tool.tool.passthrough === true || protectedFiles.length > 0;
  if (isGated && standing.approvalMode === 'read-only') {
    const why = `${name} was refused: vscode-mcp.approvalMode is read-only, and only the user can change it.`;
    return { kind: 'refuse', grounds: 'read-only', why };
  }
  // Neither trust nor Always Allow answers these.
  const reasons = [
    ...restrictions.map(({ reason }) => reason),
    ...(plan.mustAsk ? [plan.mustAsk] : []),
    ...protectedFiles.map((file) => `It changes the protected file ${file}`),
    ...privateFiles.map((file) => `It reads the private file ${file}`),
    ...(standing.approvalMode === 'auto' ? [] : outsideFiles).map(
      (file) => `It reads ${file}, which is outside the workspace`,
    ),
  ];
  if (reasons.length > 0) {
    const reason = [...new Set(reasons)].join('. ');
    return { kind: 'ask', reason, choices: ['allow', 'deny'], allowances: [] };
  }
  if (!isGated) return { kind: 'run', grounds: 'not-needed' };
  if (standing.approvalMode === 'auto') return { kind: 'run', grounds: 'auto' };
  if (proposal.isInTrial && !tool.tool.passthrough) return { kind: 'run', grounds: 'allowed' };
  return byWhatIsAllowed(proposal, standing);
}

/** Text that is typed into a terminal may be a command, so `ask` and `deny` hold for it. */
function ruledCommands({ commands, given }: CallPlan): readonly PlannedCommand[] {
  if (given.stdin === undefined) return commands;
  const command = given.stdin.replace(/\r\n?/g, '\n').replace(/(?![\n\t])\p{Cc}/gu, '');
  return [...commands, { command, shell: given.shell ?? 'bash' }];
}

function byWhatIsAllowed(proposal: ProposedCall, standing: PolicyState): Decision {
  const { trustedAgents, allowed } = standing.stored();
  const isExternal = proposal.tool.tool.passthrough === true;
  if (!isExternal && trustedAgents.includes(proposal.clientName))
    return { kind: 'run', grounds: 'trusted' };

  const { commands, given } = proposal.plan;
  const ask = (reason: string, allowances: readonly Allowance[] = []): ApprovalQuestion => {
    const always = allowances.length > 0 ? (['always'] as const) : [];
    const trust = isExternal ? [] : (['trust'] as const);
    return { kind: 'ask', reason, allowances, choices: ['allow', ...always, 'deny', ...trust] };
  };
  if (given.env) return ask('It is given environment variables');
  if (given.stdin !== undefined) return ask('It types text, which could be any command');

  if (commands.length > 0 && !isExternal) {
    const stored = allowed.flatMap((each) =>
      each.kind === 'command' ? [{ ...each, verdict: 'allow' as const, isStored: true }] : [],
    );
    const rules = { ...standing, stored };
    const reason = commands.map((command) => whyNotAllowed(command, rules)).find(Boolean);
    if (!reason) return { kind: 'run', grounds: 'allowed-by-rule' };
    const suggested = suggestRules(commands, rules);
    return ask(
      reason,
      suggested.map(({ words, isExact }) => ({
        kind: 'command',
        words,
        isExact: isExact === true,
      })),
    );
  }

  const { effect, scope, writes } = proposal.plan;
  const { bounds } = standing;
  const stray = writes.find((file) => !bounds.isInside(file) || bounds.isProtected(file));
  if (stray) return ask(`It changes ${stray}, which is not one of the workspace's own files`);
  if (given.cwd !== undefined && !bounds.isInside(given.cwd))
    return ask('It runs outside this workspace');

  // With its provider, so that another that takes over the name does not inherit the answer.
  const { owner, listing } = proposal.tool;
  const allowance: Allowance = {
    kind: 'tool',
    provider: owner.id,
    tool: listing.name,
    effect,
    ...(scope !== undefined && { scope }),
  };
  if (allowed.some((each) => isDeepStrictEqual(each, allowance)))
    return { kind: 'run', grounds: 'always-allowed' };
  const does = effect === 'write' ? 'It makes a change' : 'It runs or controls a program';
  return ask(isExternal ? "It is another server's tool" : does, [allowance]);
}
