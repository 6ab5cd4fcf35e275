// A debugger starts a program, not a shell. So a line must come to one program with known words.
import { parse, type Command, type SyntaxNode, type WordPart } from 'unbash';

export interface CommandWords {
  /** The program first. */
  readonly words: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** From a leading `cd folder &&`. */
  readonly directory?: string;
}

/** @throws If the line needs a shell. */
export function readCommand(line: string): CommandWords {
  const { commands: statements, errors } = parse(line);
  if (errors?.length) throw new Error(`The command cannot be read: ${errors[0]!.message}.`);
  const [statement] = statements;
  if (!statement || statements.length > 1 || statement.background) throw needsShell(line);
  const { command } = statement;
  if (command.type === 'Command') return wordsOf(command, line);

  const isPair = command.type === 'AndOr' && command.operators.join() === '&&';
  const [first, second] = isPair ? command.commands : [];
  if (first?.type !== 'Command' || second?.type !== 'Command') throw needsShell(line);
  const [program, directory, ...rest] = wordsOf(first, line).words;
  if (program !== 'cd' || !directory || rest.length > 0) throw needsShell(line);
  return { ...wordsOf(second, line), directory };
}

function wordsOf({ name, prefix, suffix }: Command, line: string): CommandWords {
  if (!name) throw needsShell(line);
  const valueOf = (node: SyntaxNode): string => {
    if (node.type !== 'Word') throw needsShell(line.slice(node.pos, node.end));
    // The editor would fill in `${…}`, even from between quotes.
    const expands = node.text.startsWith('~') || node.value.includes('${');
    if (expands || !(node.parts ?? []).every(isLiteral)) throw needsShell(node.text);
    return node.value;
  };
  const env = prefix.map((node) => {
    if (node.type !== 'Assignment') throw needsShell(line.slice(node.pos, node.end));
    return [node.name, valueOf(node.value)];
  });
  // Both streams are captured anyway.
  const args = suffix.filter(({ pos, end }) => line.slice(pos, end) !== '2>&1');
  return { words: [name, ...args].map(valueOf), env: Object.fromEntries(env) };
}

function isLiteral(part: WordPart): boolean {
  if (part.type === 'DoubleQuoted') return part.parts.every(isLiteral);
  return ['Literal', 'SingleQuoted', 'AnsiCQuoted'].includes(part.type);
}

function needsShell(text: string): Error {
  return new Error(
    `command runs one program without a shell, so it cannot take ${JSON.stringify(text)}. Write out or quote its arguments. Only "cd folder &&" and NAME=value may come before it.`,
  );
}
