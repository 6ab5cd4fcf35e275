import assert from 'node:assert/strict';
import { Renderer } from '../../../providers/terminal/src/output/renderer';
import { redrawOf } from '../../../providers/terminal/src/question-redraw';

describe('writing a cut question again', () => {
  function screenAfter(...chunks) {
    const renderer = new Renderer({ commit: () => undefined, reply: () => undefined });
    renderer.resize({ columns: 20, rows: 10 });
    for (const chunk of chunks) renderer.write(chunk);
    return renderer;
  }

  it('leaves the lines above it alone, however many rows it takes', () => {
    for (const length of [19, 20, 21, 40, 41]) {
      const line = 'x'.repeat(length);
      const screen = screenAfter(`above\r\n${line}`, redrawOf(line, 20));
      assert.equal(screen.live(), `above\n${line}`);
    }
  });

  it('is only for a line with the cursor at its end', () => {
    assert.deepEqual(
      [
        'a\r\nSure? ',
        '\x1b[KSure? ',
        'Sure? no\x1b[2D',
        'Sure?\r\nmenu\x1b[A',
        '\x1b[?1049hSure? ',
      ].map((text) => screenAfter(text).openLine()),
      ['Sure? ', 'Sure? ', undefined, undefined, undefined],
    );
  });
});
