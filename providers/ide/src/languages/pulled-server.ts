// Asks a server for a file's problems outright, as they are or as they were.
import { TIMED_OUT, until, within } from '@vscode-mcp/base';
import { setTimeout as elapse } from 'node:timers/promises';
import * as vscode from 'vscode';
import { DELAY_MS } from '../delays';
import { allowNewTap, PULL, type ClientTap } from '../internals/client-tap';
import { LOADS_AT_ONCE } from '../internals/undocumented';
import type { ResultBuilder } from '../result-builder';
import type { OldTexts } from './adapter';

type Found = vscode.Diagnostic[] | undefined;
type Position = { line: number; character: number };

interface ServerDiagnostic extends Pick<vscode.Diagnostic, 'message' | 'source' | 'code'> {
  readonly range: { start: Position; end: Position };
  readonly severity?: number;
}

/** Files that are asked about with the same old texts. */
interface LookBack {
  readonly result: ResultBuilder;
  readonly texts: OldTexts;
  readonly documents: vscode.TextDocument[];
  readonly found: Promise<Found[] | undefined>;
}

export class PulledServer {
  private readonly waiting = new Set<LookBack>();

  /** @param deliver Loads a file, and resolves to it if the server then has its text. */
  constructor(
    readonly tap: ClientTap,
    private readonly deliver: (
      result: ResultBuilder,
      uri: vscode.Uri,
    ) => Promise<vscode.TextDocument | undefined>,
  ) {}

  /** `undefined` if it does not answer. */
  async diagnose(result: ResultBuilder, uri: vscode.Uri): Promise<Found> {
    // Of a file that it has not been given, pyright says that all is well.
    const document = await this.deliver(result, uri);
    if (!document) return undefined;
    const { version } = document;
    const found = await withToken((token) =>
      result.wait(this.pull(document, this.tap.request, token)),
    );
    return document.version === version && this.has(document) ? found : undefined;
  }

  /** The problems that the file would have with these texts, or `undefined` if that cannot be told. */
  async diagnoseBefore(result: ResultBuilder, uri: vscode.Uri, texts: OldTexts): Promise<Found> {
    const document = texts.size <= LOADS_AT_ONCE && (await this.deliver(result, uri));
    if (!document) return undefined;
    // Each change of texts makes the server forget its work, so files share one.
    let batch = [...this.waiting].find((it) => it.result === result && areSame(it.texts, texts));
    if (!batch) {
      const documents: vscode.TextDocument[] = [];
      const close = (): unknown => this.waiting.delete(batch!);
      const found = this.lookBack(result, texts, documents, close).finally(close);
      this.waiting.add((batch = { result, texts, documents, found }));
    }
    const at = batch.documents.push(document) - 1;
    return (await batch.found)?.[at];
  }

  private has({ uri, version, isClosed }: vscode.TextDocument): boolean {
    return !isClosed && this.tap.versions.get(uri.toString()) === version;
  }

  /** Only the server is given the old texts, and nobody else can ask it anything until it has the new ones again. */
  private async lookBack(
    result: ResultBuilder,
    texts: OldTexts,
    documents: readonly vscode.TextDocument[],
    close: () => void,
  ): Promise<Found[] | undefined> {
    const { tap } = this;
    const { signal } = result.call;
    const load = (file: string): Promise<vscode.TextDocument | undefined> =>
      this.deliver(result, vscode.Uri.file(file)).catch(() => undefined);
    const changed = await Promise.all([...texts.keys()].map(load));
    do {
      if (!(await until(tap.onDidAnswer, () => tap.isIdle, DELAY_MS.lookBack.atMost, signal)))
        return undefined;
      await elapse(DELAY_MS.lookBack.gather, undefined, { signal });
    } while (!tap.isIdle);
    close();
    if (![...changed, ...documents].every((it) => it && !it.isDirty && this.has(it)))
      return undefined;

    const old = [...texts.values()];
    const states = changed.map((it, at) => ({
      textDocument: { uri: it!.uri.toString(), version: it!.version },
      before: old[at]?.replace(/^\uFEFF/, '') ?? '',
      now: it!.getText(),
    }));
    return tap.alone(async (request, notify) => {
      const give = (text: 'before' | 'now'): Promise<unknown> =>
        Promise.allSettled(
          states.map(async ({ textDocument, [text]: whole }) =>
            notify('textDocument/didChange', { textDocument, contentChanges: [{ text: whole }] }),
          ),
        );
      try {
        await give('before');
        const found = await withToken((token) => {
          const pulls = Promise.all(documents.map((it) => this.pull(it, request, token)));
          return within(pulls, DELAY_MS.lookBack.atMost, signal);
        });
        return found === TIMED_OUT ? undefined : found;
      } finally {
        await give('now');
      }
    });
  }

  private async pull(
    document: vscode.TextDocument,
    request: ClientTap['request'],
    token: vscode.CancellationToken,
  ): Promise<Found> {
    const { tap } = this;
    const textDocument = { uri: document.uri.toString() };
    const ask = async (identifier?: string): Promise<vscode.Diagnostic[]> => {
      const report = await request(PULL, { identifier, textDocument }, token);
      return (report as { items: ServerDiagnostic[] }).items.map(diagnosticOf);
    };
    try {
      const report = await tap.sifted(document, token, async () => ({
        kind: 'full',
        items: (await Promise.all([...tap.identifiers].map(ask))).flat(),
      }));
      return report?.items;
    } catch {
      if (!token.isCancellationRequested) allowNewTap(tap.owner);
      return undefined;
    }
  }
}

/** What is still unanswered when `work` ends is cancelled. */
async function withToken<T>(work: (token: vscode.CancellationToken) => Promise<T>): Promise<T> {
  const source = new vscode.CancellationTokenSource();
  try {
    return await work(source.token);
  } finally {
    source.cancel();
    source.dispose();
  }
}

function diagnosticOf({
  range: { start, end },
  severity = 1,
  message,
  source,
  code,
}: ServerDiagnostic): vscode.Diagnostic {
  const range = new vscode.Range(start.line, start.character, end.line, end.character);
  return Object.assign(new vscode.Diagnostic(range, message, severity - 1), { source, code });
}

function areSame(a: OldTexts, b: OldTexts): boolean {
  return a.size === b.size && [...a].every(([file, text]) => b.has(file) && b.get(file) === text);
}
