import { unsavedFiles } from '@vscode-mcp/editor-kit';
import { realPath } from '@vscode-mcp/base';
import path from 'node:path';
import * as vscode from 'vscode';
import { AT_ONCE, inBatches } from '../batches';
import type { Family } from '../languages/families';
import type { ResultBuilder } from '../result-builder';
import { filesMentioning } from '../search/workspace-search';
import type { FilePosition } from '../symbols/places';
import { inOtherCheckout } from '../workspace/checkouts';
import { readLines } from '../workspace/documents';
import { stampOf } from '../workspace/stamp';
import { allDefinitionsOf, holds, isSamePlace, scopeOf, type LocalScope } from './definitions';
import { mentionsIn, type Mention } from './mentions';

/** A file that holds the name, and what has been found out about each mention. */
export interface FileMentions {
  /** As the workspace spells it. */
  readonly file: string;
  readonly stamp: string | undefined;
  readonly mentions: readonly Mention[];
  /** The mentions that are known not to be uses. */
  readonly ruledOut: Set<Mention>;
  /** It has been loaded for the server, so what the server says of it refers to this text. */
  wasLoaded?: boolean;
}

/** What the text says about one symbol. It holds until one of the language's files changes. */
export class SymbolMentions {
  /** By real path. */
  byFile = new Map<string, FileMentions>();
  /** Files of other languages that hold the name. */
  neighbours: string[] = [];
  /** Whether the last search ran to its end. */
  isSearched = false;
  /** Other symbols of this name whose uses are ruled out. */
  readonly namesakes = new Set<string>();
  /** The same symbol as other packages know it, and the reverse. */
  readonly builtDeclarations: FilePosition[] = [];
  private readonly realPaths = new Map<string, string>();

  private constructor(
    readonly origin: FilePosition,
    readonly word: string,
    readonly family: Family,
    readonly definitions: FilePosition[],
    readonly scope: LocalScope | undefined,
  ) {}

  static async open(
    result: ResultBuilder,
    origin: FilePosition,
    word: string,
    family: Family,
  ): Promise<SymbolMentions> {
    const definitions = await allDefinitionsOf(result, origin);
    const scope = definitions.length === 1 ? await scopeOf(result, definitions[0]!) : undefined;
    return new SymbolMentions(origin, word, family, definitions, scope);
  }

  /** Adds the declarations and definitions that the server has learnt of since. */
  async updateDefinitions(result: ResultBuilder): Promise<void> {
    for (const definition of await allDefinitionsOf(result, this.origin)) {
      if (!this.definitions.some((known) => isSamePlace(known, definition)))
        this.definitions.push(definition);
    }
  }

  realPathOf({ fsPath }: vscode.Uri): string {
    if (!this.realPaths.has(fsPath)) this.realPaths.set(fsPath, realPath(fsPath));
    return this.realPaths.get(fsPath)!;
  }

  async search(result: ResultBuilder, folders: readonly string[]): Promise<void> {
    const { family, scope, word } = this;
    const own = this.origin.uri.fsPath;
    const extensions = [...family.extensions, ...(scope ? [] : family.neighbours)];
    const where = { folders, extensions, isWhole: true };
    const gaps = result.blockerCount;
    const [found, callers] = await Promise.all([
      filesMentioning(result, [word], where),
      scope && filesMentioning(result, scope.names, where).then((files) => new Set(files)),
    ]);
    this.isSearched = result.blockerCount === gaps;
    const unsaved = unsavedFiles().map(({ uri }) => uri.fsPath);
    const isForeign = inOtherCheckout(own);
    const files = [...found, ...unsaved].filter(
      (file) => !isForeign(file) && (callers?.has(file) ?? true),
    );
    this.neighbours = found.filter((file) => !family.isSource(file) && !isForeign(file));

    const spellings = new Map<string, string>();
    for (const file of [own, ...files.filter(family.isSource)]) {
      const real = this.realPathOf(vscode.Uri.file(file));
      if (!spellings.has(real) || (file === real && spellings.get(real) !== own)) {
        spellings.set(real, path.normalize(file));
      }
    }
    this.byFile = new Map(
      await inBatches([...spellings], AT_ONCE.reads, async ([real, file]) => {
        const known = this.byFile.get(real);
        const stamp = stampOf(file);
        const isCurrent = known && known.stamp === stamp;
        return [real, isCurrent ? known : await this.read(real, file, stamp)] as const;
      }),
    );
  }

  private async read(real: string, file: string, stamp: string | undefined): Promise<FileMentions> {
    const { scope } = this;
    const lines = (await readLines(vscode.Uri.file(file))) ?? [];
    const mentions = mentionsIn(lines, this.word, this.family.syntax);
    const isInReach = (mention: Mention): boolean =>
      !scope || mention.isMemberLike || (scope.file === real && holds(scope.range, mention));
    const ruledOut = mentions.filter((each) => each.setting === 'prose' || !isInReach(each));
    return { file, stamp, mentions, ruledOut: new Set(ruledOut) };
  }
}
