import type { PendingApproval } from '../approvals/approvals';
import { COLORS, joined, type Row } from './row';
import { fitsInRows, textRows } from './text-rows';

/** What fits beside the row's icon and its two buttons. */
const MAX_LABEL = 20;

const ANSWER_ICONS = {
  allow: ['check', COLORS.good],
  always: ['check-all', COLORS.good],
  deny: ['close', COLORS.bad],
  trust: ['workspace-trusted'],
} as const;

/** A waiting request, with all that it takes to answer it. */
export function requestRow(approval: PendingApproval): Row {
  const { number, request, wording } = approval;
  const { summary, clientName, toolName } = request;
  const isShort = summary !== '' && summary.length <= MAX_LABEL && !summary.includes('\n');
  const onClick = (): unknown => approval.showText();
  const quiet = (text: string): Row[] => textRows(text, { isQuiet: true, onClick });
  const facts = wording.facts.map(
    ({ label, text }) => `${label.replace(' you are asked', '')}: ${text}`,
  );
  const isWhole = [summary, wording.covers, ...facts].every(fitsInRows);
  const read: Row = { label: 'Read All of It', icon: ['go-to-file'], onClick };
  const diff: Row = { label: 'Show Diff', icon: ['diff'], onClick: () => approval.showDiff() };
  return {
    key: `request ${number}`,
    label: isShort ? summary : toolName,
    description: joined(clientName, isShort && toolName),
    tooltip: wording.document,
    icon: ['bell-dot', COLORS.waiting],
    subject: { kind: 'request', approval },
    onClick,
    isOpen: true,
    children: () => [
      ...(isShort ? [] : textRows(summary, { onClick })),
      ...facts.flatMap(quiet),
      ...(wording.needsDocument || !isWhole ? [read] : []),
      ...(request.preview ? [diff] : []),
      ...wording.buttons.flatMap(({ title, answer }) => [
        { label: title, icon: ANSWER_ICONS[answer], onClick: () => approval.answer(answer) },
        ...(answer === 'always' ? quiet(`Covers: ${wording.covers}`) : []),
      ]),
    ],
  };
}
