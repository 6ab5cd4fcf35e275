import fc from 'fast-check';
import assert from 'node:assert/strict';
import { parseMessage } from '../../../core/src/link/messages';
import { damaged, unlessRefused } from '../inputs';

const caller = { id: 'c', name: 'n', without: ['t'] };
const hex = 'a'.repeat(64);
const messages = fc.constantFrom<Record<string, unknown>>(
  { type: 'call', id: 1, name: 't', arguments: { constructor: 1 }, caller, modes: ['form'] },
  { type: 'hello', version: 1, product: '1.0', role: 'window', nonce: hex, features: ['library'] },
  { type: 'register', id: 'w', label: 'w', folders: ['/a'], realFolders: ['/a'], key: hex },
  { type: 'request', id: 1, method: 'resources/list', params: {}, caller },
  { type: 'tools', id: 1, entries: [{ listing: {}, listed: true, ownsSessionId: false }] },
  { type: 'result', id: 1, result: { content: [] } },
  { type: 'reply', id: 1, error: { code: 1, message: 'm' } },
  { type: 'progress', id: 1, message: 'm', done: 0.5 },
  { type: 'cancel', id: 1, reason: 'cancelled' },
);
const OPTIONAL = ['without', 'modes', 'features', 'key', 'error', 'message', 'done'];
/** What these hold is for others to check. */
const FREE = ['arguments', 'params', 'result', 'listing'];

const parsed = (text) => unlessRefused(/^a ("\w+" )?message /, () => parseMessage(text));
const kindOf = (value) => Object.prototype.toString.call(value);

/** Each holder of a value, with its key. */
function placesIn(holder): [object, string][] {
  return Object.entries(holder).flatMap(([key, value]) => [
    [holder, key] as [object, string],
    ...(typeof value === 'object' && !FREE.includes(key) ? placesIn(value) : []),
  ]);
}

export default {
  'passes a valid message whole': fc.property(messages, (message) =>
    assert.deepEqual(parseMessage(JSON.stringify(message)), message),
  ),

  'refuses in its own words a field of the wrong type': fc.property(
    messages,
    fc.nat(),
    fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom([], [[]], [['a']], {}, undefined)),
    (valid, place, value) => {
      const message = structuredClone(valid);
      const places = placesIn(message);
      const [holder, key] = places[place % places.length];
      const kind = kindOf(holder[key]);
      holder[key] = value;
      const result = parsed(JSON.stringify(message));
      if (!result || result.type === 'mismatch' || (value == null && OPTIONAL.includes(key)))
        return;
      assert.equal(kindOf(value), kind);
      if (Array.isArray(value) && key !== 'entries')
        assert.ok(value.every((each) => typeof each === 'string'));
    },
  ),

  'refuses a field that would change which rules apply': fc.property(
    messages,
    fc.constantFrom('constructor', '__proto__'),
    fc.jsonValue(),
    (message, key, value) => parsed(JSON.stringify({ ...message, [key]: value })) === undefined,
  ),

  'meets a damaged message with no error but its own': fc.property(
    damaged(messages.map((message) => JSON.stringify(message))),
    (text) => void parsed(text),
  ),
};
