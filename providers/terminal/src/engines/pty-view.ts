import * as vscode from 'vscode';
import type { View, ViewListener } from './pty-engine';
import { openTab } from './tab';
import { Throttle } from './throttle';

/** The tab of a pty terminal. */
export function openPtyView(name: string, listener: ViewListener): View {
  const output = new vscode.EventEmitter<string>();
  const throttle = new Throttle((text) => output.fire(text));
  const tab = openTab({
    name,
    pty: {
      onDidWrite: output.event,
      open: () => throttle.open(),
      close: listener.closed,
      handleInput: listener.typed,
      setDimensions: listener.resized,
    },
  });
  return {
    show: (text) => throttle.write(text),
    dispose() {
      throttle.dispose();
      tab.dispose();
      output.dispose();
    },
  };
}
