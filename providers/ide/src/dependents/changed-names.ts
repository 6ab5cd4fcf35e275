// Which names a change touches, and which files and further names those lead to.
import path from 'node:path';
import { codeOf } from '../languages/code-text';
import type { Syntax } from '../languages/syntax';
import { declarationsIn, IMPORT, wordsIn, type Declaration } from './declarations';

export interface ChangedNames {
  readonly names: readonly string[];
  /** Of a file that is gone: the name that others import it by, and those that it declared outermost. */
  readonly lost?: { readonly module: string; readonly names: readonly string[] };
  /** Of the classes and the like whose methods have changed, which matters to few of their users. */
  readonly owners: readonly string[];
  /** The change may matter to files that mention none of them. */
  readonly isWhole: boolean;
  /** It matters to each of the file's own importers. */
  readonly isModule: boolean;
}

export interface SourceText {
  readonly file: string;
  readonly text: string;
  readonly syntax: Syntax;
}

/** What a file exports as a whole goes by any name that its importers like. */
const AS_A_WHOLE = /^\s*(export\s+(default\b|=)|module\.exports\b)|\bas default\b/;
const CONSTRUCTOR = /^(constructor|new|__\w+__)$/;
const MAX_FOLLOWED = 200;
const IMPORT_WORDS = ['import', 'export', 'from', 'type', 'as', 'use'];

/** @param before Like `after`, it is `undefined` where there is no such file. */
export function changedNames(
  file: string,
  before: string | undefined,
  after: string | undefined,
  syntax: Syntax,
): ChangedNames {
  const [old, now] = [before, after].map((it) => declarationsIn(codeOf(it ?? '', syntax), syntax));
  const [gone, come] = [without(old!, now!), without(now!, old!)];
  const changed = [...gone, ...come];
  const imported = (list: Declaration[]): string[] =>
    list.filter(({ text }) => IMPORT.test(text)).flatMap(({ text }) => wordsIn(text));
  // A name that stays may now come from another module.
  const isRerouted = (it: Declaration): boolean =>
    IMPORT.test(it.text) &&
    !(gone.includes(it) ? come : gone).some((other) => sourceOf(other) === sourceOf(it));
  const isMethod = ({ names: [name = ''], owner, surface }: Declaration): boolean =>
    !CONSTRUCTOR.test(name) &&
    (surface.includes(`${name}(`) || surface.includes(`${name}<`)) &&
    [old!, now!].every((all) => all.some((it) => it.owner === owner && it.names[0] === name));
  const [lost, gained] = [imported(gone), imported(come)];
  const names = [
    ...changed.flatMap((it) => [...it.names, ...(it.owner && !isMethod(it) ? [it.owner] : [])]),
    ...[...lost, ...gained].filter((word) => lost.includes(word) !== gained.includes(word)),
    ...imported(changed.filter(isRerouted)),
  ].filter((name) => !CONSTRUCTOR.test(name) && !IMPORT_WORDS.includes(name));
  const isNameless = ({ names, text }: Declaration): boolean =>
    IMPORT.test(text) ? /\*(?!\s*as\b)/.test(text) : names.length === 0;
  const isExposed = syntax.isEmbedded || changed.some(({ text }) => AS_A_WHOLE.test(text));
  const isModule = isExposed || before === undefined || after === undefined;
  if (isModule) names.push(moduleName(file));
  const outermost = old!.flatMap((it) => (it.owner ? [] : it.names));
  return {
    ...(after === undefined && { lost: { module: moduleName(file), names: outermost } }),
    names: [...new Set(names)],
    owners: changed.flatMap(({ owner }) => owner ?? []),
    isModule,
    isWhole: changed.some(isNameless) && !syntax.isEmbedded,
  };
}

/** The files that mention these names, or others whose types may be inferred from theirs. */
export class NameSpread {
  /** With those that they have led to. */
  readonly names: Set<string>;
  /** For each file that mentions one, through how many others it was reached. */
  readonly steps = new Map<string, number>();
  /** They led so far that they were not followed to the end. */
  readonly isCut: boolean;

  /** @param later Names that count as one step away. */
  constructor(
    names: readonly string[],
    sources: readonly SourceText[],
    later: readonly string[] = [],
  ) {
    this.names = new Set([...names, ...later]);
    const waiting = new Map<string, { declaration: Declaration; source: SourceText }[]>();
    const mentions = new Map<string, string[]>();
    const unread = new Set(sources);
    let fresh = [...names];
    for (let step = 0; fresh.length > 0 && this.steps.size < MAX_FOLLOWED; step++) {
      const pattern = new RegExp(`\\b(?:${fresh.map(looseWord).join('|')})`);
      for (const source of unread) {
        if (!pattern.test(source.text)) continue;
        unread.delete(source);
        const code = codeOf(source.text, source.syntax);
        for (const word of new Set(wordsIn(code))) add(mentions, word, source.file);
        for (const declaration of declarationsIn(code, source.syntax)) {
          for (const word of new Set(wordsIn(declaration.surface)))
            add(waiting, word, { declaration, source });
        }
      }
      const next = step === 0 ? [...later] : [];
      for (const name of fresh) {
        for (const file of mentions.get(name) ?? [])
          if (!this.steps.has(file)) this.steps.set(file, step);
        for (const { declaration, source } of waiting.get(name) ?? []) {
          for (const led of namesFrom(declaration, source, name)) {
            if (!this.names.has(led)) next.push(led);
            this.names.add(led);
          }
        }
      }
      fresh = next;
    }
    this.isCut = fresh.length > 0;
  }
}

/** The names whose types may follow from that of `name`, which the declaration mentions. */
function namesFrom(
  { names, owner, text }: Declaration,
  source: SourceText,
  name: string,
): string[] {
  const own = moduleName(source.file);
  if (IMPORT.test(text)) {
    const words = wordsIn(text);
    const aliases = words.filter(
      (_, at) => words[at - 1] === 'as' && [name, 'default'].includes(words[at - 2]!),
    );
    const whole = /^\s*import\s+(?:type\s+)?([\w$]+)\s*(?:,|from\b)/.exec(text)?.[1];
    const isModule = whole && wordsIn(text.slice(text.lastIndexOf('from'))).includes(name);
    return [...aliases, ...(isModule ? [whole] : [])].map((it) => (it === 'default' ? own : it));
  }
  // A component's properties are declared as its variables are.
  const isExposed =
    AS_A_WHOLE.test(text) || (source.syntax.isEmbedded && /export|[pP]rops/.test(text));
  const led = names.flatMap((it) => (CONSTRUCTOR.test(it) ? (owner ?? []) : it));
  if (source.syntax.isEmbedded && !isExposed) return [];
  return isExposed ? [...led, own] : led;
}

/** The last word of the name by which others import the file. */
function moduleName(file: string): string {
  const { dir, base } = path.parse(file);
  const [name = ''] = base.split('.');
  const own = /^(index|mod|__init__)$/.test(name) ? path.basename(dir) : name;
  return wordsIn(own).at(-1) ?? own;
}

function sourceOf({ text }: Declaration): string | undefined {
  return /\bfrom\s+(\S+)/.exec(text)?.[1];
}

/** `\b` knows only ASCII, so this matches more than the word. */
function looseWord(word: string): string {
  return /\w+/.exec(word)?.[0] ?? '';
}

function without(all: readonly Declaration[], others: readonly Declaration[]): Declaration[] {
  const keyOf = ({ owner, surface }: Declaration): string => `${owner} ${surface}`;
  const keys = new Set(others.map(keyOf));
  return all.filter((it) => !keys.has(keyOf(it)));
}

function add<T>(lists: Map<string, T[]>, key: string, item: T): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
