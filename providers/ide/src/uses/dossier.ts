import { realPath } from '@vscode-mcp/kit';
import path from 'node:path';
import * as vscode from 'vscode';
import type { Answer } from '../answer';
import { inBatches } from '../batches';
import type { Family } from '../languages/families';
import type { Place } from '../navigation/places';
import { filesMentioning } from '../search/workspace-search';
import { inOtherCheckout } from '../workspace/checkouts';
import { loadedDocuments, readLines } from '../workspace/documents';
import { stampOf } from '../workspace/stamp';
import { mentionsIn, type Mention } from './mentions';
import { holds, homesOf, isSamePlace, scopeOf, type Scope } from './subject';

/** A file that holds the name, and what has been found out about each mention. */
export interface Witness {
  /** As the workspace spells it. */
  readonly file: string;
  readonly stamp: string | undefined;
  readonly mentions: readonly Mention[];
  /** The mentions that are known not to be uses. */
  readonly cleared: Set<Mention>;
  /** It has been loaded for the server, so what the server says of it refers to this text. */
  isHeard?: boolean;
}

const FILES_READ_AT_ONCE = 16;

/** What the text says about one symbol. It holds until one of the language's files changes. */
export class Dossier {
  /** By real path. */
  witnesses = new Map<string, Witness>();
  /** Files of other languages that hold the name. */
  neighbours: string[] = [];
  /** Whether the last search ran to its end. */
  isSearched = false;
  /** Other symbols of this name whose uses are cleared. */
  readonly namesakes = new Set<string>();
  /** The same symbol as other packages know it, and the reverse. */
  readonly twins: Place[] = [];
  private readonly realPaths = new Map<string, string>();

  private constructor(
    readonly origin: Place,
    readonly word: string,
    readonly family: Family,
    readonly homes: Place[],
    private readonly scope: Scope | undefined,
  ) {}

  static async open(answer: Answer, origin: Place, word: string, family: Family): Promise<Dossier> {
    const homes = await homesOf(answer, origin);
    const scope = homes.length === 1 ? await scopeOf(answer, homes[0]!) : undefined;
    return new Dossier(origin, word, family, homes, scope);
  }

  /** Adds the declarations and definitions that the server has learnt of since. */
  async findHomes(answer: Answer): Promise<void> {
    for (const home of await homesOf(answer, this.origin)) {
      if (!this.homes.some((known) => isSamePlace(known, home))) this.homes.push(home);
    }
  }

  realPathOf({ fsPath }: vscode.Uri): string {
    if (!this.realPaths.has(fsPath)) this.realPaths.set(fsPath, realPath(fsPath));
    return this.realPaths.get(fsPath)!;
  }

  async search(answer: Answer, folders: readonly string[]): Promise<void> {
    const { family, scope, word } = this;
    const own = this.origin.uri.fsPath;
    const extensions = [...family.extensions, ...(scope ? [] : family.neighbours)];
    const where = { folders, extensions, isWhole: true };
    const gaps = answer.doubtCount;
    const [found, callers] = await Promise.all([
      filesMentioning(answer, [word], where),
      scope && filesMentioning(answer, scope.names, where).then((files) => new Set(files)),
    ]);
    this.isSearched = answer.doubtCount === gaps;
    const unsaved = loadedDocuments().flatMap(({ isDirty, fileName }) => (isDirty ? fileName : []));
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
    this.witnesses = new Map(
      await inBatches([...spellings], FILES_READ_AT_ONCE, async ([real, file]) => {
        const known = this.witnesses.get(real);
        const stamp = stampOf(file);
        return [
          real,
          known && known.stamp === stamp ? known : await this.read(real, file, stamp),
        ] as const;
      }),
    );
  }

  private async read(real: string, file: string, stamp: string | undefined): Promise<Witness> {
    const { scope } = this;
    const lines = (await readLines(vscode.Uri.file(file))) ?? [];
    const mentions = mentionsIn(lines, this.word, this.family.syntax);
    const isInReach = (mention: Mention): boolean =>
      !scope || mention.isMemberLike || (scope.file === real && holds(scope.range, mention));
    const cleared = mentions.filter((each) => each.setting === 'prose' || !isInReach(each));
    return { file, stamp, mentions, cleared: new Set(cleared) };
  }
}
