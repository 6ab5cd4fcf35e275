// Reads a line of shell for all that it would run. Syntax that is not named here as harmless is an obstacle.
import { forEachChild, parse, type Command, type Redirect, type SyntaxNode } from 'unbash';
import { nestedIn } from './runners';
import { programOf, setOf, wordOf, type Word } from './words';

export interface ShellCommand {
  /** At least one. */
  readonly words: readonly Word[];
  /** The command that runs this one, and the place of this one among its words. */
  readonly outer?: { readonly command: ShellCommand; readonly at: number };
}

export interface ShellLine {
  readonly commands: ShellCommand[];
  /** Files that are redirected into a command. */
  readonly inputs: Word[];
  /** Why no rule can allow it, as the end of a sentence that starts with "It". */
  obstacle?: string;
  /** It may run commands that are not among `commands`. */
  isOpaque: boolean;
}

export type Dialect = 'bash' | 'sh' | 'other';

const MAX_LENGTH = 100_000;
const MAX_NESTING = 8;
/** The parser tries each open bracket in more than one way, to the end of the text. */
const MAX_BRACKETS = 40;
/** A word counts again for each command that runs it. */
const MAX_WORDS = 200_000;
const UNREADABLE = 'could not be read as a shell command';
const NOT_SH = 'uses syntax that only bash has';
const SETS_VARIABLE = 'sets a variable';

/** Nodes that do nothing but what their children do. */
const HARMLESS = setOf(`Statement CompoundList Pipeline AndOr Negation If Elif While Case CaseItem
  Subshell BraceGroup Redirected SingleQuoted DoubleQuoted SimpleExpansion Glob FileDescriptor Literal
  HereDocDelimiter HereDocBody Default Remove TestLogical TestNot TestGroup ArithmeticGroup
  ArithmeticBinary ArithmeticUnary ArithmeticTernary ArithmeticExpansion`);
/** Harmless in bash. A plain `sh` reads the same text as something else. */
const HARMLESS_IN_BASH = setOf(`AnsiCQuoted BraceExpansion ProcessSubstitution HereString Time
  TestCommand Replace CaseModification`);

const ONLY_BASH = new Set([...HARMLESS_IN_BASH, 'ArithmeticCommand']);

export function dialectOf(shell = 'sh'): Dialect {
  const program = programOf(shell);
  return program === 'bash' ? 'bash' : /^(sh|dash|ash)$/.test(program) ? 'sh' : 'other';
}

/** @param input What the line gets on its standard input. */
export function readLine(source: string, dialect: Dialect, input?: string): ShellLine {
  const reader = new LineReader(dialect === 'bash', input);
  reader.read(source);
  return reader.line;
}

class LineReader {
  readonly line: ShellLine = { commands: [], inputs: [], isOpaque: false };
  private depth = 0;
  private wordCount = 0;

  constructor(
    private readonly isBash: boolean,
    private input?: string,
  ) {}

  read(source: string): void {
    if (source.length > MAX_LENGTH || this.depth >= MAX_NESTING || isTooBracketed(source))
      return this.lose();
    // A terminal acts on control characters, and a joined line can split any token.
    if (/(?![\n\t])\p{Cc}|\S\\\n/u.test(source)) this.lose();
    this.depth++;
    try {
      this.visit(parse(source));
    } catch {
      this.lose();
    }
    this.depth--;
  }

  private readonly visit = (node: SyntaxNode): void => {
    this.check(node);
    forEachChild(node, this.visit);
  };

  private check(node: SyntaxNode): void {
    switch (node.type) {
      case 'Script':
        return node.errors?.length ? this.lose() : undefined;
      case 'Command':
        return this.checkCommand(node);
      case 'Redirect':
        return this.checkRedirect(node);
      case 'HereDoc':
        return node.closing ? undefined : this.lose();
      case 'Word':
        return this.checkWord(node.text, node.value);
      case 'CommandExpansion':
        // Shells differ on the escapes within backticks, and on `${ command; }`.
        return !node.script || /^(`.*\\|\$\{)/s.test(node.text) ? this.lose() : undefined;
      case 'ParameterExpansion':
        return this.checkParameter(node);
      case 'ArithmeticWord':
        // The value of a name is evaluated in turn, and may hold a command.
        return /^\d+$/.test(node.value) ? undefined : this.block('calculates with a variable');
      case 'TestUnary':
      case 'TestBinary':
        return /^-(v|R|eq|ne|lt|le|gt|ge)$/.test(node.operator)
          ? this.block('calculates with a variable')
          : undefined;
      case 'Assignment':
      case 'For':
      case 'Select':
      case 'FileDescriptorVariable':
        return this.block(SETS_VARIABLE);
      case 'Function':
        return this.block('defines a function');
      case 'ExtendedGlob':
        // Where these are off, `!(x)` runs x.
        this.read(node.pattern);
        return this.lose();
      default:
        if (HARMLESS.has(node.type) || (this.isBash && HARMLESS_IN_BASH.has(node.type))) return;
        if (!this.isBash && ONLY_BASH.has(node.type)) this.lose(NOT_SH);
        else this.block('uses shell syntax that rules do not cover');
    }
  }

  private checkCommand({ name, args, redirects }: Command): void {
    if (!name) return;
    const words = [name, ...args].map((word): Word =>
      word.type === 'Word' ? wordOf(word) : { value: word.text, kind: 'unknown' },
    );
    const documents = redirects.flatMap((redirect) => {
      if (redirect.type === 'HereDoc') return redirect.body.text;
      return (redirect.type === 'HereString' && redirect.target?.value) || [];
    });
    this.add({ words }, documents);
  }

  private add(command: ShellCommand, documents: readonly string[]): void {
    this.wordCount += command.words.length;
    if (this.wordCount > MAX_WORDS || runnersAround(command) > MAX_NESTING) return this.lose();
    this.line.commands.push(command);
    if (command.words[0]!.kind !== 'literal') {
      return this.lose('works out the name of a program as it runs');
    }
    const { commands = [], script, readsInput, isLost, setsVariable } = nestedIn(command.words);
    if (setsVariable) this.block(SETS_VARIABLE);
    if (isLost) this.lose('runs a command that could not be picked out');
    for (const { at, words } of commands) this.add({ words, outer: { command, at } }, documents);
    if (script) {
      if (script.every(({ kind }) => kind === 'literal')) this.block('runs text as a command');
      else this.lose('runs text as a command');
      this.read(script.map(({ value }) => value).join(' '));
    }
    if (readsInput) {
      this.lose('gives a shell its commands as input');
      const texts = [...documents, this.input ?? ''];
      this.input = undefined;
      for (const text of texts) this.read(text);
    }
  }

  private checkRedirect({ operator, target }: Redirect): void {
    const word = target && wordOf(target);
    const place = word?.kind === 'literal' ? word.value : undefined;
    if (operator.startsWith('&') && !this.isBash) this.lose(NOT_SH);
    if (operator.endsWith('&') && /^(\d|-)$/.test(place ?? '')) return;
    if (place === '/dev/null') return;
    if (operator !== '<') return this.block('redirects into a file');
    // bash opens a connection for `/dev/tcp/…`.
    if (place === undefined || place.startsWith('/dev/')) this.block('reads an unknown source');
    else this.line.inputs.push(word!);
  }

  private checkWord(text: string, value: string): void {
    // Wherever bash takes a word for a variable's name, it runs what is in the index.
    const index = value.search(/\w\[/);
    if (index >= 0 && /\$\(|`/.test(value.slice(index))) this.lose();
    // An interactive shell would put an earlier command there.
    if (/![^\s="(]/.test(text.replace(/^([^'"]*)'[^']*'$/, '$1')))
      this.block('may recall an earlier command');
  }

  private checkParameter(node: Extract<SyntaxNode, { type: 'ParameterExpansion' }>): void {
    const { operation, prefix, index, text } = node;
    if (operation?.type === 'Default' && operation.operator.endsWith('='))
      this.block(SETS_VARIABLE);
    if (prefix === '!' || index) this.block('calculates with a variable');
    // What a quote means in there depends on the shell, the operator and the quotes around it.
    if (/['"\\]/.test(text)) this.lose();
  }

  private block(obstacle: string): void {
    this.line.obstacle ??= obstacle;
  }

  private lose(obstacle = UNREADABLE): void {
    if (!this.line.isOpaque) this.line.obstacle = obstacle;
    this.line.isOpaque = true;
  }
}

function runnersAround({ outer }: ShellCommand): number {
  return outer ? 1 + runnersAround(outer.command) : 0;
}

function isTooBracketed(source: string): boolean {
  let open = 0;
  for (const [bracket] of source.matchAll(/[(){}]/g)) {
    open = '({'.includes(bracket) ? open + 1 : Math.max(open - 1, 0);
    if (open > MAX_BRACKETS) return true;
  }
  return false;
}
