import assert from 'node:assert/strict';
import { Renderer } from '../../../providers/terminal/src/output/renderer';

function render(chunks, size = { columns: 20, rows: 4 }) {
  let text = '';
  const replies = [];
  const renderer = new Renderer({
    commit: (part) => (text += part),
    reply: (answer) => replies.push(answer),
  });
  renderer.resize(size);
  for (const chunk of chunks) renderer.write(chunk);
  return { text: text + renderer.live(), replies, renderer };
}

/** Cuts text between characters, as a decoded stream is. */
function chunked(text, size) {
  return text.match(new RegExp(`[^]{1,${size}}`, 'gu')) ?? [];
}

/** Changes nothing on an empty screen, but needs the emulator. */
const ERASE = '\x1b[K';

describe('terminal renderer', () => {
  it('loses no row however many scroll by in one write', () => {
    const lines = Array.from({ length: 1000 }, (_, index) => `${index}\n`).join('');
    assert.equal(render([lines.replaceAll('\n', `${ERASE}\r\n`)]).text, lines);
  });

  it('keeps a line that is longer than any buffer of its own', () => {
    const line = '😀x'.repeat(40_000);
    assert.equal(render(chunked(line, 999)).text, line);
  });

  it('lets a program redraw lines that it printed plainly', () => {
    assert.equal(render(['a 0%\r\nb 0%\r\n', '\x1b[2Aa 99%\r\nb 99%\r\n']).text, 'a 99%\nb 99%\n');
  });

  it('keeps what a clear or a reset wipes', () => {
    for (const wipe of ['\x1b[H\x1b[2J\x1b[3J', '\x1b[H\x1b[J', '\x1bc']) {
      const lines = '1\n2\n3\n4\n5\n6\n';
      assert.equal(render([lines, wipe, lines]).text, lines + lines);
    }
  });

  it('shows the alternate screen only while it is up', () => {
    const { renderer } = render(['before\r\n\x1b[?1049h\x1b[Hmenu']);
    assert.equal(renderer.alternateScreen(), 'menu');
    renderer.write('\x1b[?1049lafter');
    assert.deepEqual([renderer.alternateScreen(), renderer.live()], [undefined, 'before\nafter']);
  });

  it('answers queries in order', () => {
    const { replies } = render(['ab\x1b]11;?\x07\x1b[6n']);
    assert.deepEqual(replies, ['\x1b]11;rgb:1e1e/1e1e/1e1e\x1b\\', '\x1b[1;3R']);
  });

  it('repeats a character up to 1000 times', () => {
    assert.equal(render(['x\x1b[1000b']).text.length, 1001);
    assert.equal(render(['x\x1b[1001b']).text, 'x');
  });
});
