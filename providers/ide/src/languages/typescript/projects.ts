import type * as vscode from 'vscode';
import { DELAY_MS } from '../../delays';
import { answersPartly, check } from '../../internals/tsserver';
import type { ResultBuilder } from '../../result-builder';
import type { Position } from '../../text/positions';
import { linesOf } from '../../workspace/documents';
import type { Asker } from '../adapter';

const MAX_PROBES = 24;
const MAX_PROBED_WIDTH = 300;
const NAME_IN_CODE = /[\p{ID_Continue}$]+(?=\s*[(={}.,:;<]|$)/gu;

/** Makes sure that TypeScript answers from whole projects. */
export class TypeScriptProjects {
  /** For each document, a place about which the server has something to say. */
  private readonly probes = new WeakMap<vscode.TextDocument, Position>();

  /** Resolves to false if the server is not running. */
  async load({ result, tabs }: Asker, document: vscode.TextDocument): Promise<boolean> {
    const known = this.probes.get(document);
    if (known && (await answersPartly(result, document, known)) === false) return true;

    // Only the full server takes this request, and it loads the project first.
    if (!(await check(result, document.uri, ['syntactic']))) return false;
    const probe = (): Promise<boolean> => this.isPartial(result, document);
    if (!(await probe())) return true;

    // With no tsconfig.json, the editor turns to the full server only after checking a tab's
    // file. No event tells of that when the file is clean.
    const isPartial = await tabs.lend(document.uri, () =>
      result.poll(probe, (isPartial) => !isPartial, DELAY_MS.typeScriptHandover),
    );
    if (isPartial)
      result.blocker('incomplete', 'TypeScript is answering from single files, not the project');
    return true;
  }

  /** Only an answer with content tells which server gave it, so this tries names until one does. */
  private async isPartial(result: ResultBuilder, document: vscode.TextDocument): Promise<boolean> {
    for (const position of probePositions(linesOf(document))) {
      const isPartial = await answersPartly(result, document, position);
      if (isPartial === undefined) continue;
      this.probes.set(document, position);
      return isPartial;
    }
    return false;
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
