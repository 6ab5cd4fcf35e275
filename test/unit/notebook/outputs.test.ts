import assert from 'node:assert/strict';
import { MAX_IMAGE_BYTES, MAX_IMAGES, Page } from '../../../providers/notebook/src/outputs';

const STDOUT = 'application/vnd.code.notebook.stdout';
const output = (...items) => ({
  items: items.map(([mime, data]) => ({ mime, data: Buffer.from(data) })),
});

function render(...outputs) {
  const page = new Page(100, 'Ask again.');
  page.addOutputs(outputs);
  return page.content.map((block) => (block.type === 'text' ? block.text : block));
}

describe("a cell's outputs", () => {
  it('join the pieces of a stream, without colours or the old states of a progress bar', () => {
    const euro = Buffer.from('€');
    const pieces = ['\x1b[31mred\x1b[0m\r\n10%', '\r100% ', euro.subarray(0, 1), euro.subarray(1)];
    assert.deepEqual(render(output(...pieces.map((piece) => [STDOUT, piece]))), ['red\n100% €']);
  });

  it('give one form of a value, and name what is not text', () => {
    const table = (plain) => output(['text/html', '<table>'], ['text/plain', plain]);
    assert.deepEqual(
      render(table('a b'), table('<IPython.HTML object>'), output(['audio/wav', 'x'])),
      ['a b\n<table>\n[not text: audio/wav]'],
    );
  });

  it('end an error with its name and message, once', () => {
    const error = (stack) =>
      output([
        'application/vnd.code.notebook.error',
        JSON.stringify({ name: 'E', message: 'm', stack }),
      ]);
    assert.deepEqual(render(error('at 1'), error('at 2\n\x1b[31mE\x1b[0m: m')), [
      'at 1\nE: m\nat 2\nE: m',
    ]);
  });

  it('keep both ends of a long text', () => {
    const [text] = render(output([STDOUT, `start${'.'.repeat(1000)}end`]));
    assert.match(String(text), /^start\.+\n\[output truncated: 909 bytes.* Ask again\.\]\n\.+end$/);
  });

  it('put pictures where they were printed, within limits', () => {
    const picture = (data) => output(['text/plain', '<Figure>'], ['image/png', data]);
    assert.deepEqual(render(output([STDOUT, 'a']), picture('png'), output([STDOUT, 'b'])), [
      'a',
      { type: 'image', mimeType: 'image/png', data: 'cG5n' },
      'b',
    ]);
    assert.match(String(render(picture(Buffer.alloc(MAX_IMAGE_BYTES + 1)))), /too large/);
    const many = render(...Array(MAX_IMAGES + 1).fill(picture('png')));
    assert.match(String(many[MAX_IMAGES]), /left out/);
  });
});
