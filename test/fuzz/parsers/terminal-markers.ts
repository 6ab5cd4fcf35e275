import fc from 'fast-check';
import assert from 'node:assert/strict';
import { marker, MarkerScanner } from '../../../providers/terminal/src/shells/markers';
import { chunked, chunkings, soup } from '../inputs';

function scanned(chunks) {
  const scanner = new MarkerScanner('key');
  return chunks
    .flatMap((chunk) => scanner.scan(chunk))
    .map((part) => (typeof part === 'string' ? part : `<${part.kind} ${part.value}>`))
    .join('');
}

const imitations = soup(
  marker('other', 'end', '0'),
  '\x1b]7733;ke',
  '\x1b',
  '\x1b[1m',
  '\x07',
  'a',
);
const sequences = soup(
  ...['\x1b]7733;key;', '\x1b]7733;key;cwd;', '\x1b]633;', '\x1b]9;4;', 'end;', 'B', 'D', 'D;1'],
  ...['\x07', '\x07', '\x1b', '\x1b\\', ']', ';', '\n', 'x'.repeat(8185), 'xxxxxx'],
);

export default {
  'finds markers at any chunking, and leaves imitations as text': fc.property(
    imitations,
    imitations,
    chunkings,
    (before, after, sizes) => {
      const stream = `${before}\x1b]633;D;0\x07${marker('key', 'end', '7')}${after}\n`;
      assert.equal(scanned(chunked(stream, sizes)), `${before}<end 7>${after}\n`);
    },
  ),

  'reads any stream the same at any chunking': fc.property(sequences, chunkings, (stream, sizes) =>
    assert.equal(scanned(chunked(stream, sizes)), scanned([stream])),
  ),

  'holds nothing back once a sequence has ended': fc.property(sequences, (stream) =>
    scanned([`${stream}\x07after`]).endsWith('after'),
  ),
};
