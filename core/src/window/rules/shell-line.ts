// Reads a line of shell for all that it would run. Syntax that is not named here as harmless is an obstacle.
import { forEachChild, parse } from 'unbash';
import type { Command, Redirect, Redirection, Statement, SyntaxNode } from 'unbash';
import { nestedIn } from './runners';
import { quotedMessage, wordOf } from './shell-words';
import { setOf, type Word } from './words';

export interface ShellCommand {
  /** At least one. */
  readonly words: readonly Word[];
  /** The command that runs this one, and the place of this one among its words. */
  readonly outer?: { readonly command: ShellCommand; readonly at: number };
  /** Where its own words end, if the rest are a command that it runs. */
  readonly innerAt?: number;
  /** It is given input: straight from a pipe, or in some other way. */
  readonly input?: 'pipe' | 'other';
  /** What follows it in the line runs only if it succeeds. */
  readonly gatesTheRest?: boolean;
}

export interface ShellLine {
  readonly commands: ShellCommand[];
  /** Files that are redirected into a command. */
  readonly inputs: Word[];
  /** Why no rule can allow it, as the end of a sentence that starts with "It". */
  obstacle?: string;
  /** It may run commands that are not among `commands`. */
  isOpaque: boolean;
  hasLoop?: boolean;
}

const MAX_LENGTH = 100_000;
const MAX_NESTING = 8;
/** The parser tries each open bracket in more than one way, to the end of the text. */
const MAX_BRACKETS = 40;
/** A word counts again for each command that runs it. */
const MAX_WORDS = 200_000;
const UNREADABLE = 'could not be read as a shell command';
const NOT_SH = 'uses syntax that only bash has';
const SETS_VARIABLE = 'sets a variable';
/** Any other may hold a secret. */
const OPEN_VARIABLES = setOf('? $ PWD OLDPWD HOME USER SHELL PATH OSTYPE VIRTUAL_ENV');

/** Nodes that do nothing but what their children do. */
const HARMLESS = setOf(`Statement CompoundList Pipeline AndOr Negation If Elif Case CaseItem
  Subshell BraceGroup Redirected SingleQuoted DoubleQuoted Glob FileDescriptor Literal
  HereDocDelimiter HereDocBody Default Remove TestLogical TestNot TestGroup ArithmeticGroup
  ArithmeticBinary ArithmeticUnary ArithmeticTernary ArithmeticExpansion`);
/** Harmless in bash. A plain `sh` reads the same text as something else. */
const HARMLESS_IN_BASH = setOf(`AnsiCQuoted BraceExpansion ProcessSubstitution HereString Time
  TestCommand Replace CaseModification`);

const ONLY_BASH = new Set([...HARMLESS_IN_BASH, 'ArithmeticCommand']);

/** @param input What the line gets on its standard input. */
export function readLine(source: string, dialect: 'bash' | 'sh', input?: string): ShellLine {
  const reader = new LineReader(dialect === 'bash', input);
  reader.read(source);
  return reader.line;
}

class LineReader {
  readonly line: ShellLine = { commands: [], inputs: [], isOpaque: false };
  private depth = 0;
  private wordCount = 0;
  private readonly piped = new Set<SyntaxNode>();
  private readonly gates = new Set<SyntaxNode>();
  /** How many of the nodes around the present one give it input. */
  private feeders = 0;
  private source = '';

  constructor(
    private readonly isBash: boolean,
    private input?: string,
  ) {}

  read(source: string): void {
    if (source.length > MAX_LENGTH || this.depth >= MAX_NESTING || isTooBracketed(source))
      return this.lose();
    // A terminal acts on control characters, and a joined line can split any token.
    if (/(?![\n\t])\p{Cc}|\S\\\n/u.test(source)) this.lose();
    const outerSource = this.source;
    this.source = source;
    this.depth++;
    try {
      const script = parse(source);
      if (this.depth === 1) this.noteGates(script.commands);
      this.visit(script);
    } catch {
      this.lose();
    }
    this.source = outerSource;
    this.depth--;
  }

  private readonly visit = (node: SyntaxNode): void => {
    // It is text, so its `cat` needs no rule.
    if (node.type === 'Word' && quotedMessage(node, this.source) !== undefined) return;
    const isFed = this.piped.has(node) || ('redirects' in node && node.redirects.some(isInput));
    if (node.type === 'Pipeline') for (const each of node.commands.slice(1)) this.piped.add(each);
    this.feeders += Number(isFed);
    this.check(node);
    forEachChild(node, this.visit);
    this.feeders -= Number(isFed);
  };

  private noteGates([statement, ...more]: readonly Statement[]): void {
    const chain = statement?.command;
    if (more.length > 0 || chain?.type !== 'AndOr' || chain.operators.includes('||')) return;
    for (const each of chain.commands) this.gates.add(each);
  }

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
      case 'While':
        return void (this.line.hasLoop = true);
      case 'SimpleExpansion':
        return this.checkVariable(node.text.slice(1));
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

  private checkCommand(node: Command): void {
    const { name, args, redirects } = node;
    if (!name) return;
    const words = [name, ...args].map((word): Word =>
      word.type === 'Word' ? wordOf(word, this.source) : { value: word.text, kind: 'unknown' },
    );
    const documents = redirects.flatMap((redirect) => {
      if (redirect.type === 'HereDoc') return redirect.body.text;
      return (redirect.type === 'HereString' && redirect.target?.value) || [];
    });
    const input = this.piped.has(node) && !redirects.some(isInput) ? 'pipe' : 'other';
    const gatesTheRest = this.gates.has(node) && redirects.length === 0;
    this.add(
      { words, ...(this.feeders > 0 && { input }), ...(gatesTheRest && { gatesTheRest }) },
      documents,
    );
  }

  private add(found: ShellCommand, documents: readonly string[]): void {
    this.wordCount += found.words.length;
    if (this.wordCount > MAX_WORDS || runnersAround(found) > MAX_NESTING) return this.lose();
    const { innerAt, commands = [], ...nested } = nestedIn(found.words);
    const command = innerAt ? { ...found, innerAt } : found;
    this.line.commands.push(command);
    if (command.words[0]!.kind !== 'literal') {
      return this.lose('works out the name of a program as it runs');
    }
    const { script, readsInput, isLost, setsVariable } = nested;
    if (setsVariable) this.block(SETS_VARIABLE);
    if (isLost) this.lose('runs a command that could not be picked out');
    const input = command.input && 'other';
    for (const { at, words } of commands)
      this.add({ words, outer: { command, at }, input }, documents);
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
    const word = target && wordOf(target, this.source);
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
    const { operation, parameter, prefix, index, text } = node;
    if (operation?.type === 'Default' && operation.operator.endsWith('='))
      this.block(SETS_VARIABLE);
    if (prefix === '!' || index) this.block('calculates with a variable');
    // What a quote means in there depends on the shell, the operator and the quotes around it.
    if (/['"\\]/.test(text)) this.lose();
    this.checkVariable(parameter);
  }

  private checkVariable(name: string): void {
    if (!OPEN_VARIABLES.has(name)) this.block(`reads the variable ${name}, which may be a secret`);
  }

  private block(obstacle: string): void {
    this.line.obstacle ??= obstacle;
  }

  private lose(obstacle = UNREADABLE): void {
    if (!this.line.isOpaque) this.line.obstacle = obstacle;
    this.line.isOpaque = true;
  }
}

function isInput({ operator, descriptor }: Redirection): boolean {
  return operator.startsWith('<') || (descriptor?.type === 'FileDescriptor' && !descriptor.value);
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
