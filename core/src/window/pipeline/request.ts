// A call in the words that the person reads before they answer.
import type { ApprovalRequest, Fact } from '../ports';
import { describeAllowance } from '../decisions/allowances';
import type { ProposedCall, ApprovalQuestion } from './decide';
import { inWords, summaryOf } from '../plan-wording';

export function requestFor(
  { tool, clientName, plan }: ProposedCall,
  { reason, choices, allowances }: ApprovalQuestion,
  displayPath: (file: string) => string,
): ApprovalRequest {
  const surroundings = [...plan.commands, plan.given];
  const directories = surroundings.flatMap(({ cwd }) => cwd ?? []);
  const variables = surroundings.flatMap(({ env = {} }) =>
    Object.entries(env).map(([name, value]) => `${name}=${JSON.stringify(value)}`),
  );
  const summary = summaryOf(plan, (input) => inWords(input).join(', '));
  const unnamed = (files: readonly string[]): string[] =>
    files.map(displayPath).filter((file) => !`${summary} ${reason}`.includes(file));
  const facts = [
    fact('Directory', new Set(directories).size === 1 ? [directories[0]!] : directories),
    fact('Target', plan.target === undefined ? [] : [plan.target]),
    fact('Variables', variables),
    fact(
      'Input',
      surroundings.flatMap(({ stdin }) => stdin || []),
    ),
    fact('Changes', unnamed(plan.writes)),
  ].flat();
  return {
    clientName,
    toolName: tool.listing.name,
    summary,
    facts,
    reason,
    choices,
    always: allowances.map((allowance) => ({
      ...describeAllowance(allowance),
      // A button has little room, and this is the only effect that such a tool is asked about.
      ...(allowance.kind === 'tool' &&
        allowance.scope === undefined &&
        tool.tool.effect === 'write' &&
        allowance.effect === 'write' && { name: allowance.tool }),
    })),
    preview: plan.preview,
  };
}

function fact(label: string, texts: readonly string[]): Fact[] {
  return texts.length > 0 ? [{ label, text: texts.join(', ') }] : [];
}
