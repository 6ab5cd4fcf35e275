import { counted, RecentMap } from '@vscode-mcp/kit';
import { setTimeout as elapse } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Answer } from '../answer';
import { inBatches } from '../batches';
import { filesMentioning } from '../search/workspace-search';
import { named } from '../text/listing';
import type { Position } from '../text/positions';
import { linesOf, loadDocument, loadedDocument } from '../workspace/documents';
import type { Freshness } from '../workspace/freshness';
import type { Tabs } from '../workspace/tabs';
import { TYPESCRIPT } from './families';
import { check, isInLoadedProject, quickInfo, type QuickInfo } from './typescript';

/** The editor keeps 50 documents loaded for extensions, and drops the oldest. */
const MAX_OUTSIDERS = 40;
const MAX_REMEMBERED_WORDS = 200;
const MAX_PROBES = 24;
const MAX_PROBED_WIDTH = 300;
const NAME_IN_CODE = /[\p{ID_Continue}$]+(?=\s*[(={}.,:;<]|$)/gu;
const HANDOVER_TIMEOUT_MS = 10_000;
const HANDOVER_PROBE_MS = 100;

/** Makes sure that TypeScript answers from whole projects, and from all that matter. */
export class TypeScriptProjects {
  /** For each document, a place about which the server has something to say. */
  private readonly probes = new WeakMap<vscode.TextDocument, Position>();
  /** For each word, the revision at which every file that holds it was in a loaded project. */
  private readonly covered = new RecentMap<string, number>(MAX_REMEMBERED_WORDS);

  constructor(
    private readonly freshness: Freshness,
    private readonly tabs: Tabs,
  ) {}

  /** Resolves to false if the server is not running. */
  async load(answer: Answer, document: vscode.TextDocument): Promise<boolean> {
    const known = this.probes.get(document);
    if (known && (await quickInfo(answer, document, known))?.isPartial === false) return true;

    // Only the full server takes this request, and it loads the project first.
    if (!(await check(answer, document, ['syntactic']))) return false;
    if (!(await this.probe(answer, document))?.isPartial) return true;

    // With no tsconfig.json, the editor turns to the full server only after checking a tab's
    // file. No event tells of that when the file is clean.
    await this.tabs.lend(document.uri, async () => {
      const deadline = Date.now() + HANDOVER_TIMEOUT_MS;
      while ((await this.probe(answer, document))?.isPartial) {
        if (Date.now() > deadline) {
          answer.doubt('incomplete', 'TypeScript is answering from single files, not the project');
          return;
        }
        await elapse(HANDOVER_PROBE_MS, undefined, { signal: answer.call.signal });
      }
    });
    return true;
  }

  /**
   * The server searches only the projects of loaded files. This loads each file that holds the
   * word and lies outside them: in another project, or in none.
   * @param isNeedless Asked only if there are such files.
   */
  async cover(
    answer: Answer,
    word: string,
    isWhole: boolean,
    isNeedless?: () => Promise<boolean>,
  ): Promise<void> {
    const key = `${isWhole} ${word}`;
    const { revision } = this.freshness;
    if (this.covered.get(key) === revision) return;

    const { extensions } = TYPESCRIPT;
    const files = await filesMentioning(answer, word, { isWhole, extensions });
    const outside = await this.outsiders(answer, files);
    if (outside.length > 0) {
      if (await isNeedless?.()) return;
      const left = await this.loadOutsiders(answer, files, outside);
      if (left.length > 0) {
        const names = named(left.map((file) => answer.call.displayPath(file)));
        const reason = `"${word}" also occurs in ${counted(left.length, 'file')} that no tsconfig.json or jsconfig.json includes`;
        return answer.doubt('incomplete', `${reason}: ${names}`);
      }
    }
    this.covered.set(key, revision);
  }

  /** Resolves to the files that stay outside. */
  private async loadOutsiders(answer: Answer, files: string[], first: string[]): Promise<string[]> {
    const tried = new Set<string>();
    let outside = first;
    let last: vscode.TextDocument | undefined;
    // Loading can push an earlier file out, so all are looked at again after each pass.
    while (tried.size < MAX_OUTSIDERS && outside.some((file) => !tried.has(file))) {
      for (const file of outside) {
        if (tried.has(file) || tried.size === MAX_OUTSIDERS) continue;
        // An earlier one may have brought its project along.
        if (last && (await isInLoadedProject(answer, file))) continue;
        tried.add(file);
        last = await loadDocument(answer, vscode.Uri.file(file)).catch(() => last);
      }
      outside = await this.outsiders(answer, files);
    }
    if (last) await this.load(answer, last);
    return outside;
  }

  private async outsiders(answer: Answer, files: readonly string[]): Promise<string[]> {
    const unloaded = files.filter((file) => !loadedDocument(vscode.Uri.file(file)));
    const isInside = await inBatches(unloaded, 50, (file) => isInLoadedProject(answer, file));
    return unloaded.filter((_, index) => !isInside[index]);
  }

  /** Only an answer with content tells which server gave it, so this tries names until one does. */
  private async probe(
    answer: Answer,
    document: vscode.TextDocument,
  ): Promise<QuickInfo | undefined> {
    for (const position of probePositions(linesOf(document))) {
      const info = await quickInfo(answer, document, position);
      if (!info) continue;
      this.probes.set(document, position);
      return info;
    }
    return undefined;
  }
}

/** Names that stand before a bracket, a dot or the like, on lines that are not comments. */
function* probePositions(lines: readonly string[]): Generator<Position> {
  let count = 0;
  for (const [line, text] of lines.entries()) {
    if (/^\s*(\/[/*]|\*|#!)/.test(text)) continue;
    for (const { index } of text.slice(0, MAX_PROBED_WIDTH).matchAll(NAME_IN_CODE)) {
      if (++count > MAX_PROBES) return;
      yield { line, character: index };
    }
  }
}
