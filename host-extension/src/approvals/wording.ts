import type { ApprovalAnswer, ApprovalRequest, Fact } from '@vscode-mcp/core';
import { counted, inert, visible } from '@vscode-mcp/base';

const MAX_INLINE = 200;
const MAX_DETAILS = 400;
const PREVIEW = 60;
const MAX_COVERS = 150;
/** A longer name would leave the notification's other buttons no room for their labels. */
const MAX_BUTTON = 8;
const SEPARATOR = ' · ';

export interface ApprovalWording {
  readonly message: string;
  /** The whole request, with invisible characters spelt out. */
  readonly document: string;
  /** A notification would cut, flatten or link part of it. */
  readonly needsDocument: boolean;
  readonly facts: readonly Fact[];
  /** What Always Allow would cover. Empty where it is not offered. */
  readonly covers: string;
  readonly buttons: readonly { readonly title: string; readonly answer: ApprovalAnswer }[];
}

export function wordApproval(request: ApprovalRequest, number: number): ApprovalWording {
  const { clientName, toolName, summary, reason, always, choices } = request;
  // The editor merges notifications with the same text, and one answer must not serve two calls.
  const heading = `"${inert(clientName, 60)}" wants to use ${toolName} (request ${number})`;
  const names = always.map(({ name }) => name).join(', ');
  const fitsButton = inert(names, MAX_BUTTON) === names;
  const covers = always.map(({ name, scope }) => `${name} (${scope})`).join(', ');
  const coverage = covers ? [{ label: 'Always Allow covers', text: covers }] : [];
  const facts = [...request.facts, { label: 'Why you are asked', text: reason }];
  const titles = {
    allow: 'Allow',
    always: fitsButton ? `Always Allow ${names}` : 'Always Allow',
    deny: 'Deny',
    trust: 'Trust This Agent',
  };

  const inline = [...facts, ...coverage];
  const details = inLine(inline);
  const needsDocument =
    !showsWhole(summary, MAX_INLINE) ||
    !showsWhole(inLine(facts), MAX_DETAILS) ||
    !showsWhole(covers, MAX_COVERS) ||
    [summary, ...inline.map(({ text }) => text)].some((text) => text.includes(SEPARATOR));
  const size = `${counted(summary.split('\n').length, 'line')}, ${summary.length} characters`;
  const sections = inline.map(
    // Indented, so that no line of a value can pass for a heading.
    ({ label, text }) => `${label}:\n${indented(text)}`,
  );
  return {
    message: needsDocument
      ? `${heading}. Read all of it in the open document. It starts: ${inert(summary || details, PREVIEW)}`
      : `${heading}: ${[summary, details].filter(Boolean).join(SEPARATOR)}`,
    document: `${[`${heading}.`, ...sections, ...(summary ? [`The call (${size}):\n${visible(summary)}`] : [])].join('\n\n')}\n`,
    needsDocument,
    facts,
    covers,
    buttons: choices.map((answer) => ({ title: titles[answer], answer })),
  };
}

function inLine(facts: readonly Fact[]): string {
  return facts.map(({ label, text }) => `${label}: ${text}`).join(SEPARATOR);
}

/** A notification also folds a run of spaces into one. */
function showsWhole(text: string, maxLength: number): boolean {
  return inert(text, maxLength) === text && !text.includes('  ');
}

function indented(text: string): string {
  return visible(text).replace(/^/gm, '    ');
}
