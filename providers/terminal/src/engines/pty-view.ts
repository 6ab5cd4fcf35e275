import { deferred } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import type { PtyView, PtyViewListener } from './pty-engine';
import { closeTab, openTab } from './tab';
import { FloodLimiter } from './flood-limiter';

/** The tab of a pty terminal. */
export function openPtyView(name: string, listener: PtyViewListener): PtyView {
  const output = new vscode.EventEmitter<string>();
  const title = new vscode.EventEmitter<string>();
  const end = new vscode.EventEmitter<void>();
  const limiter = new FloodLimiter((text) => output.fire(text));
  const opened = deferred();
  const tab = openTab({
    name,
    pty: {
      onDidWrite: output.event,
      onDidChangeName: title.event,
      onDidClose: end.event,
      open() {
        limiter.open();
        opened.resolve();
      },
      close() {
        listener.closed();
        // The editor keeps a pseudoterminal, and with it all of our terminal, until it hears this.
        end.fire();
      },
      handleInput: listener.typed,
      setDimensions: listener.resized,
    },
  });
  // A tab that is closed as it opens never gets to the pseudoterminal's `close`.
  const closure = vscode.window.onDidCloseTerminal((each) => each === tab && listener.closed());
  return {
    tab,
    show: (text) => limiter.write(text),
    showWaiting(isWaiting) {
      // A name that comes before the window has started the tab is lost, or overwritten.
      void tab.processId.then(() => title.fire(isWaiting ? `${name} (waits for input)` : name));
    },
    dispose() {
      closure.dispose();
      limiter.dispose();
      // It does not listen for the end before it has opened the pseudoterminal.
      closeTab(tab, opened.promise);
      title.dispose();
      output.dispose();
    },
  };
}
