import * as vscode from 'vscode';
import { AT_ONCE, inBatches } from '../batches';
import { moved } from '../files/change-set';
import type { TextEntry } from '../internals/edit-entries';
import { importsIn } from '../languages/code-text';
import { familyOf, type Family } from '../languages/families';
import { ImportGraph, quotedIn } from '../languages/import-graph';
import { symbolSupportOf, type SymbolSupport } from '../languages/symbol-support';
import { settingsOf } from '../languages/syntax';
import type { ResultBuilder } from '../result-builder';
import { foldersAround } from '../workspace/checkouts';
import { readLines } from '../workspace/documents';

export interface Move {
  readonly from: string;
  readonly to: string;
}

/** What moves of one language, and the files outside that import it. */
export interface MovedPart {
  readonly family: Family;
  readonly own: readonly string[];
  /** With the files that such a language can import, though they are none of its own. */
  readonly importable: readonly string[];
  readonly importers: readonly string[];
}

/** Edits for the imports that the servers left and an adapter can mend, and the files with others. */
export async function mendImports(
  result: ResultBuilder,
  parts: readonly MovedPart[],
  made: readonly TextEntry[],
  move: Move,
): Promise<{ respelled: TextEntry[]; left: string[] }> {
  const edits = new Map<string, TextEntry[]>();
  for (const entry of made)
    edits.set(entry.uri.fsPath, [...(edits.get(entry.uri.fsPath) ?? []), entry]);
  const respelled = new Map<string, TextEntry[]>();
  const left = new Set<string>();
  for (const { family, own, importable, importers } of parts) {
    const { respell } = symbolSupportOf(family);
    const rules = family.importRules?.(foldersAround(move.from, result.call.folders));
    if (!respell || !rules) {
      for (const file of importers) if (!edits.has(file)) left.add(file);
      continue;
    }
    const rest = new ImportGraph(rules);
    await inBatches([...own.filter(family.isSource), ...importers], AT_ONCE.reads, async (file) => {
      const lines = (await readLines(vscode.Uri.file(file))) ?? [];
      const theirs = edits.get(file) ?? [];
      const ours = respellings(file, lines, respell, move).filter(
        ({ edit }) => !theirs.some((other) => other.edit.range.intersection(edit.range)),
      );
      respelled.set(
        file,
        ours.filter(({ edit, oldText }) => edit.newText !== oldText),
      );
      // A server that has edited a file knows more than its text tells.
      if (theirs.length > 0) return;
      const { imports } = family.syntax;
      const syntax = familyOf(file).syntax.imports ? familyOf(file).syntax : { imports };
      for (const text of importsIn(lines.join('\n'), syntax)) {
        const named = quotedIn(text).replace(/\?.*/, '');
        if (!ours.some(({ oldText }) => oldText === named)) rest.add(file, text);
      }
    });
    for (const file of rest.importersOf(importable)) left.add(file);
  }
  return { respelled: [...respelled.values()].flat(), left: [...left].sort() };
}

function respellings(
  file: string,
  lines: readonly string[],
  respell: NonNullable<SymbolSupport['respell']>,
  { from, to }: Move,
): (TextEntry & { oldText: string })[] {
  const text = lines.join('\n');
  const { syntax } = familyOf(file);
  const found = respell(file, text, (each) => moved(each, from, to));
  // What stands before the path's quote tells an import from the text of one.
  const leads = found.map(({ offset }) => offset - 2);
  const settings = settingsOf(text, '', leads, syntax.isEmbedded ? {} : syntax);
  return found
    .filter((_, index) => settings[index] === 'code')
    .map(({ offset, oldText, newText }) => {
      const before = text.slice(0, offset).split('\n');
      const start = new vscode.Position(before.length - 1, before.at(-1)!.length);
      const range = new vscode.Range(start, start.translate(0, oldText.length));
      return { uri: vscode.Uri.file(file), edit: { range, newText }, oldText };
    });
}
