import { Deadline } from '@vscode-mcp/kit';
import { setTimeout as elapse } from 'node:timers/promises';
import type * as vscode from 'vscode';
import type { ResultBuilder } from '../../result-builder';
import type { Position } from '../../text/positions';
import { linesOf } from '../../workspace/documents';
import type { Tabs } from '../../workspace/tabs';
import { check, quickInfo, type QuickInfo } from '../../internals/tsserver';

const MAX_PROBES = 24;
const MAX_PROBED_WIDTH = 300;
const NAME_IN_CODE = /[\p{ID_Continue}$]+(?=\s*[(={}.,:;<]|$)/gu;
const HANDOVER_TIMEOUT_MS = 10_000;
const HANDOVER_PROBE_MS = 100;

/** Makes sure that TypeScript answers from whole projects. */
export class TypeScriptProjects {
  /** For each document, a place about which the server has something to say. */
  private readonly probes = new WeakMap<vscode.TextDocument, Position>();

  constructor(private readonly tabs: Tabs) {}

  /** Resolves to false if the server is not running. */
  async load(result: ResultBuilder, document: vscode.TextDocument): Promise<boolean> {
    const known = this.probes.get(document);
    if (known && (await quickInfo(result, document, known))?.isPartial === false) return true;

    // Only the full server takes this request, and it loads the project first.
    if (!(await check(result, document.uri, ['syntactic']))) return false;
    if (!(await this.probe(result, document))?.isPartial) return true;

    // With no tsconfig.json, the editor turns to the full server only after checking a tab's
    // file. No event tells of that when the file is clean.
    await this.tabs.lend(document.uri, async () => {
      const deadline = new Deadline(HANDOVER_TIMEOUT_MS);
      while ((await this.probe(result, document))?.isPartial) {
        if (deadline.isOver) {
          result.blocker(
            'incomplete',
            'TypeScript is answering from single files, not the project',
          );
          return;
        }
        await elapse(HANDOVER_PROBE_MS, undefined, { signal: result.call.signal });
      }
    });
    return true;
  }

  /** Only an answer with content tells which server gave it, so this tries names until one does. */
  private async probe(
    result: ResultBuilder,
    document: vscode.TextDocument,
  ): Promise<QuickInfo | undefined> {
    for (const position of probePositions(linesOf(document))) {
      const info = await quickInfo(result, document, position);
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
