import * as vscode from 'vscode';

/** gopls publishes its slower checks a second late, and has a command that ends once it has. */
export class GoFlush {
  private running: Promise<unknown> = Promise.resolve();
  private next?: { files: string[]; done: Promise<unknown> };

  /** Each run checks the whole module, so the files that ask during one share the next. */
  request(uri: vscode.Uri): Promise<unknown> {
    if (!this.next) {
      const files: string[] = [];
      const run = (): Thenable<unknown> => {
        this.next = undefined;
        return vscode.commands.executeCommand('gopls.diagnose_files', { Files: files });
      };
      this.running = this.running.then(run).catch(() => undefined);
      this.next = { files, done: this.running };
    }
    this.next.files.push(uri.toString());
    return this.next.done;
  }
}
