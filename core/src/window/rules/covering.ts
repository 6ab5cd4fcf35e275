// Whether one rule covers one command: each word that the rule does not spell out must be harmless.
import { isPlain, type Argument, type Flag } from './arguments';
import { isSpeltOut, type Cover, type Subject } from './cover';
import { whyNotTheFiles } from './covering-files';
import { spell } from './words';

export const NO_RULE = 'No rule allows it';

/** With these, an interpreter reads no code from its input. */
const WITHOUT_SCRIPT = /^(--version|-V|--help|--test)$/;
const MAX_ARGUMENTS = 1000;

/** Nothing, if any of these covers it. Else the reason of the one that spells out the most. */
export function whyNotCovered(subject: Subject, covers: readonly Cover[]): string | undefined {
  if (subject.command.words.length > MAX_ARGUMENTS) return 'It has too many arguments to check';
  let first: string | undefined;
  for (const cover of [...covers].sort((a, b) => b.to - a.to)) {
    const reason =
      whyNotTheJob(subject, cover) ??
      whyNotTheWords(subject, cover) ??
      whyNotTheFiles(subject, cover);
    if (!reason) return undefined;
    first ??= reason;
  }
  return first ?? NO_RULE;
}

function whyNotTheJob({ command, parsed }: Subject, { rule }: Cover): string | undefined {
  const { known, name, flags, operands, kind } = parsed;
  const { does = 'looks', isInterpreter, fetches } = known?.job ?? {};
  const isReached = does === 'looks' || (does === 'builds' && !rule.isStored);
  if (rule.words.length < name.length && !isReached) return `No rule allows ${spell(name)}`;
  const inner = command.words[command.innerAt ?? -1];
  if (fetches && inner && rule.words.length <= command.innerAt!)
    return `No rule allows ${spell([...name, inner.value])}`;
  if (
    isInterpreter &&
    !inner &&
    !operands[0] &&
    !flags.some(({ word }) => WITHOUT_SCRIPT.test(word.value))
  )
    return `It gives ${name[0]} its code as input`;
  const mayActOnInput = rule.isExact || kind === 'choice' || kind === 'changed';
  if (rule.isStored && command.input && mayActOnInput)
    return `It gives ${name[0]} input, which could be anything`;
  return undefined;
}

function whyNotTheWords({ parsed }: Subject, cover: Cover): string | undefined {
  const { known, name, flags, operands, kind, script } = parsed;
  const { first, each, most = Infinity, isInterpreter } = known?.job ?? {};
  const job = spell(name);

  const all = [...flags, ...flags.flatMap(({ value }) => value ?? []), ...operands];
  // Whatever `echo` is given, it only prints.
  if (name[0] !== 'echo' && all.some(({ word }) => word.kind === 'unknown'))
    return `It gives ${job} an argument that is worked out as it runs`;

  const isAllowedFlag = ({ safe, word }: Flag): boolean =>
    safe !== undefined || (word.kind === 'literal' && cover.flags.includes(word.value));
  const flag = flags.find((it) => !isSpeltOut(it, cover) && !isAllowedFlag(it));
  if (flag) return `No rule allows ${job} with the flag ${spell([flag.word.value])}`;

  const isAllowed = (operand: Argument, index: number): boolean => {
    const { word } = operand;
    if (operand === script) return word.kind === 'literal' && first!.test(word.value);
    if (kind === 'none' || index >= most) return false;
    if (word.kind === 'pattern' && most < Infinity) return false;
    if (cover.rule.isStored && (kind === 'choice' || kind === 'changed')) return false;
    if (isInterpreter && word.value === '-') return false;
    return isPlain(parsed, word) && (each?.test(word.value) ?? true);
  };
  const operand = operands.find((it, index) => !isSpeltOut(it, cover) && !isAllowed(it, index));
  return operand && `No rule allows ${job} with ${spell([operand.word.value])}`;
}
