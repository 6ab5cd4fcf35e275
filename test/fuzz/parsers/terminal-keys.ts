import fc from 'fast-check';
import assert from 'node:assert/strict';
import { asPaste, keysOf } from '../../../providers/terminal/src/keys';
import { anyText, floods } from '../inputs';

const typed = floods(...'a \t\r\n\\\x03\x1b[;1~AO', '\\x03', '\\u001b', '\\x1', '\x1b[');

export default {
  'ends a line with a key, and sends no line feed': fc.property(typed, (text) => {
    const keys = keysOf(text, true);
    assert.ok(keys.startsWith(keysOf(text, false)) && /\p{Cc}/u.test(keys));
    assert.ok(!keys.includes('\n') || /\\(x|u00)0a/i.test(text));
  }),

  'leaves alone what is spelt within a line': fc.property(anyText, (middle) => {
    const line = `printf '${middle.replace(/[\r\n]/g, '')}\\x1b'`;
    assert.equal(keysOf(line, true), `${line}\r`);
  }),

  'pastes the text that it was given': fc.property(typed, (text) => {
    const keys = keysOf(text, true);
    const pasted = asPaste(keys, 'shell');
    if (pasted === keys) return;
    const [before, inside, after] = pasted.split('\x1b');
    assert.equal(before + inside.replace(/^\[200~/, '') + after.replace(/^\[201~/, ''), keys);
  }),
};
