import type * as vscode from 'vscode';
import type { ResultBuilder } from '../result-builder';
import type { OldTexts } from './adapter';

export type Found = vscode.Diagnostic[] | undefined;

/** @param close Gives the files to ask about. Until it is called, more may join. */
type LookBack = (result: ResultBuilder, texts: OldTexts, close: () => string[]) => Promise<Found[]>;

interface Batch {
  readonly result: ResultBuilder;
  readonly texts: OldTexts;
  readonly files: string[];
  readonly found: Promise<Found[]>;
}

/** A server that is given old texts forgets its work, so the files that ask meanwhile share the next turn. */
export class LookBacks {
  private readonly waiting = new Set<Batch>();
  private running: Promise<unknown> = Promise.resolve();

  constructor(private readonly lookBack: LookBack) {}

  /** The problems that the file would have with these texts, or `undefined` if that cannot be told. */
  async of(result: ResultBuilder, file: string, texts: OldTexts): Promise<Found> {
    const isFit = (it: Batch): boolean => it.result === result && areSame(it.texts, texts);
    const batch = [...this.waiting].find(isFit) ?? this.open(result, texts);
    const at = batch.files.push(file) - 1;
    return (await batch.found)[at];
  }

  private open(result: ResultBuilder, texts: OldTexts): Batch {
    const close = (): string[] => (this.waiting.delete(batch), batch.files);
    const found = this.running.then(() => this.lookBack(result, texts, close)).finally(close);
    const batch: Batch = { result, texts, files: [], found };
    this.running = found.catch(() => undefined);
    this.waiting.add(batch);
    return batch;
  }
}

function areSame(a: OldTexts, b: OldTexts): boolean {
  return a.size === b.size && [...a].every(([file, text]) => b.has(file) && b.get(file) === text);
}
