import fc from 'fast-check';
import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import { callerOf, newSessionId } from '../../../core/src/protocol/endpoint/session';
import { isTooDeep, MAX_NESTING } from '../../../core/src/protocol/mcp/nesting';
import { requestIdIn, wholeLines } from '../../../core/src/protocol/endpoint/stdio';
import { MAX_CLIENT_NAME } from '../../../core/src/protocol/service';
import { META, readEnvelope, REVISION } from '../../../core/src/protocol/stateless/envelope';
import { anyText, chunked, chunkings, floods, soup } from '../inputs';

const TOKENS = [...'[]{}"\\\\:, a', '"id"', '"id":1'];
const texts = soup(...TOKENS);

export default {
  'counts the nesting, whatever the strings hold': fc.property(
    fc.array(texts, { minLength: 1 }),
    fc.integer({ min: MAX_NESTING - 2, max: MAX_NESTING + 2 }),
    (strings, depth) => {
      let value: unknown = strings[0];
      for (let level = 0; level < depth; level++) {
        const text = strings[level % strings.length];
        value = text.length % 2 ? [text, value] : { [text]: value };
      }
      assert.equal(isTooDeep(Buffer.from(JSON.stringify(value))), depth > MAX_NESTING);
    },
  ),

  'sees no nesting in a string': fc.property(floods(...TOKENS), (text) => {
    isTooDeep(Buffer.from(text));
    return !isTooDeep(Buffer.from(JSON.stringify([text, text])));
  }),

  'gives whole lines at any chunking, less those over the limit': fc.asyncProperty(
    fc.array(fc.string({ unit: fc.constantFrom(...'aé\r'), maxLength: 12 })),
    chunkings,
    async (lines, sizes) => {
      const joined = (some) => some.map((line) => `${line}\n`).join('');
      let refused = 0;
      const out = await Readable.from(chunked(Buffer.from(joined(lines)), sizes))
        .pipe(wholeLines(8, () => refused++))
        .toArray();
      const short = lines.filter((line) => Buffer.byteLength(line) <= 8);
      assert.equal(Buffer.concat(out).toString(), joined(short));
      assert.equal(refused, lines.length - short.length);
    },
  ),

  "gives a refused line's own id or none": fc.property(
    fc.oneof(fc.integer(), fc.double({ noNaN: true, noDefaultInfinity: true, min: 0 }), texts),
    fc.shuffledSubarray(['jsonrpc', 'id', 'method', 'params'], { minLength: 4 }),
    texts,
    (id, order, text) => {
      const params = { id: 7, text, long: 'x'.repeat(600), inner: { id: 8 }, [text]: 9 };
      const fields = { jsonrpc: '2.0', id, method: 'm', params };
      const line = JSON.stringify(Object.fromEntries(order.map((key) => [key, fields[key]])));
      const found = requestIdIn([line.slice(0, 256), `${line.slice(-255)}\n`]);
      if (found !== undefined || Number.isSafeInteger(id)) assert.equal(found, id);
    },
  ),

  "carries any client's name in a session id": fc.property(
    fc.string({ unit: 'binary', minLength: 1, maxLength: 300, size: 'max' }),
    (name) => {
      const caller = callerOf(newSessionId(name), new URLSearchParams());
      assert.ok(name.startsWith(caller.name), caller.name);
      assert.ok(caller.name.length >= Math.min(name.length, MAX_CLIENT_NAME - 1));
    },
  ),

  'reads any envelope, or refuses it': fc.property(
    fc.dictionary(
      fc.constantFrom('protocolVersion', 'clientCapabilities', 'clientInfo', 'logLevel'),
      fc.oneof(
        fc.jsonValue(),
        fc.dictionary(
          fc.constantFrom('name', 'version', 'elicitation'),
          fc.oneof(anyText, fc.jsonValue()),
        ),
      ),
    ),
    (given) => {
      const fields = Object.entries({
        protocolVersion: REVISION,
        clientCapabilities: {},
        ...given,
      });
      const read = readEnvelope({
        _meta: Object.fromEntries(fields.map(([key, value]) => [META + key, value])),
      });
      if ('error' in read) return;
      assert.ok(read.clientName.length > 0 && read.clientName.length <= MAX_CLIENT_NAME);
      assert.ok(read.logFrom >= 0 && read.modes.every((mode) => ['form', 'url'].includes(mode)));
    },
  ),
};
