import { OutputBuffer } from '@vscode-mcp/base';
import assert from 'node:assert/strict';
import { screenText } from '../../../providers/terminal/src/history/screen-text';

function textOf(printed, keptBytes = 1000) {
  const output = new OutputBuffer(keptBytes);
  output.append(Buffer.from(printed));
  return screenText(output, keptBytes, 1000);
}

describe("the output of a person's command", () => {
  it("has none of the shell's sequences, nor zsh's mark of a line's end", () => {
    const mark = `\x1b[1m\x1b[7m%\x1b[27m\x1b[1m\x1b[0m${' '.repeat(79)}\r \r`;
    assert.equal(textOf(`\x1b]633;C\x07\x1b]0;title\x07done\r\n${mark}`), 'done\n');
    assert.equal(textOf(`100%${mark}`), '100%\n');
  });

  it('goes on after a cut at the start of a line', () => {
    const lines = textOf('\x1b[31mred\x1b[0m\r\n'.repeat(100), 100).split('\n');
    assert.deepEqual(
      new Set(lines.slice(lines.findIndex((line) => line.startsWith('[output truncated')) + 1)),
      new Set(['red', '']),
    );
  });
});
