// rust-analyzer's own diagnostics miss most errors, and it runs `cargo check` only when the editor saves.
import { Deadline, Emitter } from '@vscode-mcp/base';
import { DELAY_MS } from '../../delays';
import { watchProgress, type LanguageClient } from '../../internals/language-client';
import type { ResultBuilder } from '../../result-builder';

const TOKEN = 'rust-analyzer/flycheck/';

export interface Run {
  /** No write before this is missing from it. As `performance.now()`. */
  readonly askedAt: number;
  /** For each of the server's workspaces, the last target that cargo built, if any. */
  readonly lastBuilt: Map<string, string | undefined>;
}

/** Has one client's server run its check command, and follows it by the progress that it shows. */
export class Flycheck {
  private readonly changed = new Emitter();
  private readonly running = new Set<string>();
  private latest?: Run;

  constructor(private readonly client: LanguageClient) {
    // For as long as the client lives, so that a run which the server starts by itself is known too.
    watchProgress(client, (token, { kind, message }) => {
      if (typeof token !== 'string' || !token.startsWith(TOKEN)) return;
      if (kind === 'begin') this.running.add(token);
      if (kind === 'end') this.running.delete(token);
      else if (this.running.has(token)) this.latest?.lastBuilt.set(token, message);
      this.changed.fire();
    });
  }

  /** Resolves once a run has ended that began after `changedAt`, or to nothing if none begins. */
  async after(result: ResultBuilder, changedAt: number): Promise<Run | undefined> {
    const deadline = new Deadline(DELAY_MS.serverStart);
    const hasBegun = (): boolean => Boolean(this.latest?.lastBuilt.size);
    const isAsked = (ms: number): boolean =>
      this.latest !== undefined &&
      this.latest.askedAt > changedAt &&
      (hasBegun() || this.latest.askedAt + ms > performance.now());
    // A server that is still reading its workspace drops the request.
    while (!isAsked(0) || !hasBegun()) {
      if (deadline.isOver || !this.client.isRunning()) return undefined;
      if (!isAsked(DELAY_MS.cargo.begin)) await this.ask(result);
      await result.until(this.changed.event, hasBegun, DELAY_MS.cargo.begin);
    }
    const isIdle = (): boolean => this.running.size === 0 && hasBegun();
    // A run that is cancelled for a newer one ends like any other, a moment before that one begins.
    do {
      while (!(await result.until(this.changed.event, isIdle, DELAY_MS.cargo.begin))) {
        if (!this.client.isRunning()) return undefined;
        if (!hasBegun()) return this.after(result, performance.now());
      }
      await result.until(this.changed.event, () => !isIdle(), DELAY_MS.cargo.restart);
      await this.roundTrip(result);
    } while (!isIdle());
    return this.latest;
  }

  /** Its command, `rust-analyzer.runFlycheck`, would check only the target of the person's active file. */
  private async ask(result: ResultBuilder): Promise<void> {
    await this.roundTrip(result);
    // What is running now is cancelled, and proves nothing.
    this.running.clear();
    this.latest = { askedAt: performance.now(), lastBuilt: new Map() };
    await this.client.sendNotification('rust-analyzer/runFlycheck', { textDocument: null });
  }

  /** The server refuses this at once, after all that it had to send. */
  private roundTrip(result: ResultBuilder): Promise<unknown> {
    return result.wait(this.client.sendRequest('textDocument/moniker', {}).catch(() => undefined));
  }
}
