import { Emitter, RecentMap } from '@vscode-mcp/base';
import { existsSync } from 'node:fs';

const MAX_SERVED = 8;

/** The checkouts that agents have asked this window about, and that it does not have open. */
class Guests {
  private readonly beside = new RecentMap<string, true>(MAX_SERVED);
  private readonly wanted = new Emitter<{ folder: string; language: string }>();

  readonly onDidWantWindow = this.wanted.event;

  /** The served folders outside the workspace, which nothing watches unasked. */
  get folders(): string[] {
    return [...this.beside.keys()].filter((folder) => existsSync(folder));
  }

  serve(folder: string): void {
    this.beside.set(folder, true);
  }

  wantWindow(folder: string, language: string): void {
    this.wanted.fire({ folder, language });
  }
}

export const guests = new Guests();
