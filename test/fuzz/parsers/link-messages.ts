import fc from 'fast-check';
import assert from 'node:assert/strict';
import { LINK_VERSION, parseStep } from '../../../core/src/mesh/link/handshake';
import { parseMessage } from '../../../core/src/mesh/link/messages';
import { damaged, unlessRefused } from '../inputs';

const caller = { id: 'c', name: 'n', without: ['t'] };
const hex = 'a'.repeat(64);
const messages = fc.constantFrom<Record<string, unknown>>(
  { type: 'hello', version: LINK_VERSION, product: '1.0', role: 'window', nonce: hex },
  {
    type: 'challenge',
    version: LINK_VERSION,
    product: '1.0',
    nonce: hex,
    identity: 'w',
    port: 1,
    proof: hex,
  },
  { type: 'proof', proof: hex, localProof: hex },
  {
    id: 1,
    method: 'callTool',
    params: { id: 1, name: 't', arguments: { constructor: 1 }, caller, modes: ['form'] },
  },
  {
    id: 1,
    method: 'resourceOrPrompt',
    params: { id: 1, method: 'resources/list', params: {}, caller },
  },
  {
    method: 'register',
    params: { id: 'w', label: 'w', folders: ['/a'], realFolders: ['/a'], key: hex },
  },
  { method: 'progress', params: { id: 1, message: 'm', done: 0.5 } },
  { method: 'cancel', params: { id: 1, reason: 'cancelled' } },
  { method: '$/cancelRequest', params: { id: 1 } },
  { id: 1, result: { entries: [] } },
  { id: 1, error: { code: 1, message: 'm' } },
);
const OPTIONAL = ['without', 'modes', 'localProof', 'message', 'done'];
/** What these hold is for others to check. */
const FREE = ['arguments', 'result'];

const parserOf = (message) => ('type' in message ? parseStep : parseMessage);
const parsed = (like, text): { type?: string } | undefined =>
  unlessRefused(/^a ("[\w$/]+" )?message /, () => parserOf(like)(text));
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
    assert.deepEqual(parserOf(message)(JSON.stringify(message)), message),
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
      const result = parsed(valid, JSON.stringify(message));
      if (!result || result.type === 'mismatch' || (value == null && OPTIONAL.includes(key)))
        return;
      assert.equal(kindOf(value), kind);
      if (Array.isArray(value)) assert.ok(value.every((each) => typeof each === 'string'));
    },
  ),

  'refuses a field that would change which rules apply': fc.property(
    messages,
    fc.constantFrom('constructor', '__proto__'),
    fc.jsonValue(),
    (message, key, value) => {
      const changed = message.params
        ? { ...message, params: { ...(message.params as object), [key]: value } }
        : { ...message, [key]: value };
      return parsed(message, JSON.stringify(changed)) === undefined;
    },
  ),

  'meets a damaged message with no error but its own': fc.property(
    damaged(messages.map((message) => JSON.stringify(message))),
    (text) => [{ type: '' }, {}].forEach((like) => parsed(like, text)),
  ),
};
