import { cutMiddle, cutNotice, endLine, type OutputBuffer } from '@vscode-mcp/base';
import { Renderer } from '../output/renderer';

/** The editor does not tell a terminal's size. Too wide a screen only leaves lines unwrapped. */
const SIZE = { columns: 250, rows: 50 };
/** What the shell prints for the editor, such as a title. It moves no cursor. */
// eslint-disable-next-line no-control-regex
const OSC = /\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)/g;
/** zsh and fish mark an unfinished last line, and wipe the mark where there is none. */
// eslint-disable-next-line no-control-regex
const LINE_MARK = /(?:\x1b\[[\d;]*m)*[%#⏎¶](?:\x1b\[[\d;]*m|\x1b\(B)* {10,}\r[^\n]*$/;

/** A command's output as the person saw it, in at most about `maxBytes`. */
export function screenText(output: OutputBuffer, keptBytes: number, maxBytes: number): string {
  const { head, tail } = output.read(keptBytes);
  // It may be cut twice, as bytes and as text, so no count would be right.
  const notice = cutNotice('some text');
  const text = tail
    ? `${endLine(render(head))}${notice}\n${render(tail.subarray(tail.indexOf('\n') + 1))}`
    : render(head);
  return endLine(cutMiddle(text.trimEnd(), maxBytes, () => notice));
}

function render(bytes: Buffer): string {
  let text = '';
  const renderer = new Renderer({ commit: (part) => (text += part), reply: () => undefined });
  renderer.resize(SIZE);
  const printed = bytes.toString().replace(OSC, '');
  const end = Math.max(printed.lastIndexOf('\n'), printed.length - 2000, 0);
  renderer.write(printed.slice(0, end) + printed.slice(end).replace(LINE_MARK, ''));
  text += renderer.live();
  const screen = renderer.alternateScreen();
  renderer.dispose();
  return screen === undefined ? text : endLine(text) + screen;
}
