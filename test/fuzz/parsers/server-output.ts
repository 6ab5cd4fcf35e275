// Event streams are parsed by the SDK.
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { OutputLog } from '../../../providers/external-mcp/src/upstream/output-log';
import { StdoutReader } from '../../../providers/external-mcp/src/upstream/stdout-reader';
import { findOwner } from '../../../providers/external-mcp/src/uris';
import { chunked, chunkings, floods, soup } from '../inputs';

const text = fc.string({ unit: 'grapheme' });

function read(chunks) {
  const reader = new StdoutReader();
  return chunks.flatMap((chunk) => [...reader.read(chunk)]);
}

function logged(chunks) {
  const lines = [];
  const log = new OutputLog(
    (line) => lines.push(line),
    () => 0,
  );
  for (const chunk of chunks) log.write(chunk);
  log.flush();
  return lines;
}

export default {
  'finds every message among noise, however it is chunked': fc.property(
    fc.array(fc.tuple(text, text)),
    chunkings,
    (pairs, sizes) => {
      const messages = pairs.map(([, value], id) => ({ jsonrpc: '2.0', id, result: { value } }));
      const lines = pairs.map(
        ([noise], at) => `${noise}\n${noise}${JSON.stringify(messages[at])}\r\n`,
      );
      const items = read(chunked(Buffer.from(lines.join('')), sizes));
      assert.deepEqual(
        items.filter((item) => typeof item !== 'string'),
        messages,
      );
    },
  ),

  'gives each line as a message or as text': fc.property(
    floods(
      ...'{}[]," \n',
      '{"jsonrpc":"2.0",',
      '"id":1',
      '"result":',
      '"error":',
      '"method":',
      'null',
    ),
    (stream) => {
      const items = read([Buffer.from(`${stream}\n`)]);
      assert.equal(items.length, stream.split('\n').length);
      for (const item of items) assert.ok(typeof item === 'string' || item.jsonrpc === '2.0');
    },
  ),

  'logs the same at any chunking': fc.property(
    soup(...'a \r\n', '\x1b[1m', '\x1b[', 'x'.repeat(700), '-\n'.repeat(60)),
    chunkings,
    (stream, sizes) => assert.deepEqual(logged(chunked(stream, sizes)), logged([stream])),
  ),

  'finds the server whose template a URI was made from': fc.property(
    fc.array(fc.tuple(soup(...'ab/?.'), soup(...'ab/?.{}'))),
    (parts) => {
      const joined = (fill) =>
        `x:${parts.map(([fixed, value]) => fixed.replace(/[{}]/g, '') + fill(value)).join('')}/`;
      const owners = ['x:other/{id}!', joined(() => '{id}')].map((uriTemplate, at) => ({
        tag: String(at),
        offers: { templates: [{ name: 't', uriTemplate }] },
        linked: new Set(),
      }));
      assert.equal(
        findOwner(
          owners,
          joined((value) => value),
        )?.owner,
        owners[1],
      );
    },
  ),
};
