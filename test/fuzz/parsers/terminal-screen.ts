import { OutputBuffer } from '@vscode-mcp/base';
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { screenText } from '../../../providers/terminal/src/history/screen-text';
import { Renderer } from '../../../providers/terminal/src/output/renderer';
import { PromptLine } from '../../../providers/terminal/src/prompt-line';
import { chunked, chunkings, floods, soup } from '../inputs';

const SIZE = { columns: 20, rows: 4 };
const CONTROL = /(?![\n\t])[\p{Cc}\p{Cs}]/u;
/** Changes nothing on an empty screen, but needs the emulator. */
const ERASE = '\x1b[K';
const TOKENS = [
  ...'\x1b[]?;019ABHJKLPSXbmhlcra%\r\n\t\x07\x08 漢',
  ...['\x1b[', '\x1b[', '\x1b]', '\x1b[1m', '\x1b[?1049h', '\x1b[?1049l', '\x1bP', '\x1b\\', '999'],
];

function rendered(chunks) {
  let text = '';
  const renderer = new Renderer({ commit: (part) => (text += part), reply() {} });
  renderer.resize(SIZE);
  for (const chunk of chunks) renderer.write(chunk);
  text += renderer.live();
  renderer.dispose();
  return text;
}

const printed = fc.array(
  fc.oneof(fc.constantFrom('\t', '\n', ' ', '漢', '\x1b[1;31m'), fc.string({ unit: 'grapheme' })),
  { maxLength: 60, size: 'max' },
);

export default {
  'gives back any printed text at any chunking, with and without the emulator': fc.property(
    printed,
    chunkings,
    fc.constantFrom('', ERASE),
    (pieces, sizes, start) => {
      const stream = start + pieces.join('').replaceAll('\n', '\r\n');
      const text = pieces.filter((piece) => piece[0] !== '\x1b').join('');
      assert.equal(rendered(chunked(stream, sizes)), text);
    },
  ),

  'lets no escape through': fc.property(soup(...TOKENS), chunkings, (stream, sizes) =>
    assert.doesNotMatch(rendered(chunked(stream, sizes)), CONTROL),
  ),

  "keeps a person's output plain and within its limit": fc.property(floods(...TOKENS), (stream) => {
    const output = new OutputBuffer(20_000);
    output.append(Buffer.from(stream));
    const text = screenText(output, 20_000, 1000);
    assert.doesNotMatch(text, CONTROL);
    assert.ok(Buffer.byteLength(text) < 1100);
  }),

  'sees typing after any prompt': fc.property(soup(...'a$ 漢\t', '\r\n', '\x1b[1m'), (prompt) => {
    const line = new PromptLine();
    line.write(prompt);
    line.endPrompt();
    assert.ok(!line.holdsPersonsText(SIZE, true));
    line.write('ls');
    assert.ok(line.holdsPersonsText(SIZE, true));
  }),
};
