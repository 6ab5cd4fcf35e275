import * as vscode from 'vscode';

/** gopls publishes its slower checks a second late, and has a command that ends once it has. */
export class GoFlush {
  private running = Promise.resolve(true);
  private next?: { files: string[]; done: Promise<boolean> };

  /**
   * Each run checks the whole module, so the files that ask during one share the next.
   * Resolves to whether it ran.
   */
  request(uris: readonly vscode.Uri[]): Promise<boolean> {
    if (!this.next) {
      const files: string[] = [];
      const run = (): Thenable<unknown> => {
        this.next = undefined;
        return vscode.commands.executeCommand('gopls.diagnose_files', { Files: files });
      };
      this.running = this.running.then(run).then(
        () => true,
        () => false,
      );
      this.next = { files, done: this.running };
    }
    this.next.files.push(...uris.map(String));
    return this.next.done;
  }
}
