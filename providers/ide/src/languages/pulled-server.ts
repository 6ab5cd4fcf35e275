// Asks a server for a file's problems outright, as they are or as they were.
import { Deadline, TIMED_OUT, until, within } from '@vscode-mcp/base';
import { setTimeout as elapse } from 'node:timers/promises';
import * as vscode from 'vscode';
import { DELAY_MS } from '../delays';
import { allowNewTap, PULL, type ClientTap } from '../internals/client-tap';
import { LOADS_AT_ONCE } from '../internals/undocumented';
import type { ResultBuilder } from '../result-builder';
import type { OldTexts } from './adapter';
import { LookBacks, type Found } from './look-backs';

type Position = { line: number; character: number };

interface ServerDiagnostic extends Pick<vscode.Diagnostic, 'message' | 'source' | 'code'> {
  readonly range: { start: Position; end: Position };
  readonly severity?: number;
}

export class PulledServer {
  private readonly lookBacks = new LookBacks((...asked) => this.lookBack(...asked));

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
    return texts.size <= LOADS_AT_ONCE ? this.lookBacks.of(result, uri.fsPath, texts) : undefined;
  }

  private has({ uri, version, isClosed }: vscode.TextDocument): boolean {
    return !isClosed && this.tap.versions.get(uri.toString()) === version;
  }

  /** Only the server is given the old texts, and nobody else can ask it anything until it has the new ones again. */
  private async lookBack(
    result: ResultBuilder,
    texts: OldTexts,
    close: () => string[],
  ): Promise<Found[]> {
    const { tap } = this;
    const { signal } = result.call;
    const load = (file: string): Promise<vscode.TextDocument | undefined> =>
      this.deliver(result, vscode.Uri.file(file)).catch(() => undefined);
    const deadline = new Deadline(DELAY_MS.request);
    const untilIdle = async (): Promise<void> => {
      while (!tap.isIdle && !deadline.isOver)
        await until(tap.onDidAnswer, () => tap.isIdle, deadline.left, signal);
    };
    do {
      await untilIdle();
      await elapse(DELAY_MS.lookBack.gather, undefined, { signal });
    } while (!tap.isIdle && !deadline.isOver);
    const files = [...texts.keys(), ...close()];
    // Each load can make the editor drop its oldest document, which may be one of these.
    let loaded = await Promise.all(files.map(load));
    for (let round = 0; round < files.length && loaded.some((it) => it?.isClosed); round++)
      loaded = await Promise.all(files.map(load));
    const [changed, documents] = [loaded.slice(0, texts.size), loaded.slice(texts.size)];
    await untilIdle();
    if (!loaded.every((it) => it && !it.isDirty && this.has(it))) return [];

    const old = [...texts.values()];
    const states = changed.map((it, at) => ({
      textDocument: { uri: it!.uri.toString(), version: it!.version },
      before: old[at]?.replace(/^\uFEFF/, '') ?? '',
      now: it!.getText(),
    }));
    const found = await tap.alone(async (request, notify) => {
      const give = (text: 'before' | 'now'): Promise<unknown> =>
        Promise.allSettled(
          states.map(async ({ textDocument, [text]: whole }) =>
            notify('textDocument/didChange', { textDocument, contentChanges: [{ text: whole }] }),
          ),
        );
      try {
        await give('before');
        return await withToken((token) => {
          const pulls = Promise.all(documents.map((it) => this.pull(it!, request, token)));
          return within(pulls, DELAY_MS.lookBack.atMost, signal);
        });
      } finally {
        await give('now');
      }
    });
    return found === TIMED_OUT ? [] : (found ?? []);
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
