import fc from 'fast-check';
import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import { parseMessage } from '../../../core/src/link/messages';
import { requestIdIn, wholeLines } from '../../../core/src/mcp/stdio';
import { rankTools } from '../../../core/src/window/tool-search';

const seeded = { seed: 20, numRuns: 500 };

describe('link messages', () => {
  const call = {
    type: 'call',
    id: 1,
    name: 't',
    arguments: { constructor: 1 },
    caller: { id: 'c', name: 'n' },
  };

  it('pass whole when they are valid', () => {
    assert.deepEqual(parseMessage(JSON.stringify(call)), call);
  });

  it('are either well-typed or refused in our own words, whatever a field holds', () => {
    const field = fc.constantFrom(...Object.keys(call), 'constructor', '__proto__');
    fc.assert(
      fc.property(field, fc.jsonValue(), fc.boolean(), (name, value, inCaller) => {
        const changed = inCaller
          ? { ...call, caller: { ...call.caller, [name]: value } }
          : { ...call, [name]: value };
        let message;
        try {
          message = parseMessage(JSON.stringify(changed));
        } catch (error) {
          return assert.match(error.message, /^a ("call" )?message /);
        }
        // A type that a later version may have.
        if (message === undefined) return assert.deepEqual([name, inCaller], ['type', false]);
        assert.ok(
          Number.isInteger(message.id) && message.arguments && !Array.isArray(message.arguments),
        );
        for (const text of [message.name, message.caller.id, message.caller.name])
          assert.equal(typeof text, 'string');
      }),
      seeded,
    );
  });
});

describe("the bridge's input", () => {
  it('comes out as whole lines at any chunking, less those over the limit', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.stringMatching(/^[a-zé]{0,12}$/)),
        fc.integer({ min: 1, max: 9 }),
        async (lines, size) => {
          const bytes = Buffer.from(lines.map((line) => `${line}\n`).join(''));
          const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
            bytes.subarray(n * size, (n + 1) * size),
          );
          let refused = 0;
          const out = await Readable.from(chunks)
            .pipe(wholeLines(8, () => refused++))
            .toArray();
          const short = lines.filter((line) => Buffer.byteLength(line) <= 8);
          assert.equal(Buffer.concat(out).toString(), short.map((line) => `${line}\n`).join(''));
          assert.equal(refused, lines.length - short.length);
        },
      ),
      { ...seeded, numRuns: 100 },
    );
  });

  it("gives a refused line's own id, never a nested one", () => {
    assert.equal(requestIdIn(['{"id": 7,"params":{"id":1,', '"id":2}}\n']), 7);
    assert.equal(requestIdIn(['{"params":{"id":1,', '},"jsonrpc":"2.0","id":"x"}\n']), 'x');
    assert.equal(requestIdIn(['{"params":{"id":1,', '"id":2}}\n']), undefined);
  });
});

describe('tool search', () => {
  const tools = [
    { name: 'mcp__hub__list_issues', description: 'Lists what you could create.' },
    { name: 'mcp__hub__createIssue', description: 'Opens a ticket.' },
    { name: 'mcp__disk__read', description: 'Reads a file, such as an issue.' },
  ];
  const found = (query) => rankTools(tools, query).map((each) => tools.indexOf(each));

  it('ranks names above descriptions, and finds stems', () => {
    assert.deepEqual(found('create issue'), [1, 0, 2]);
    assert.deepEqual(found('tickets'), [1]);
    assert.equal(found('mcp__hub__list_issues')[0], 0);
    assert.deepEqual(found('weather'), []);
  });
});
