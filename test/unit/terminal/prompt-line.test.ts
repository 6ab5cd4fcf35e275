import assert from 'node:assert/strict';
import { PromptLine } from '../../../providers/terminal/src/prompt-line';

const SIZE = { columns: 40, rows: 10 };

function holds(echo, { wasTypedIn = true, ownKeys = '' } = {}) {
  const line = new PromptLine();
  line.write('\x1b[32mtop\x1b[0m\r\nprompt> ');
  line.endPrompt();
  line.noteOwnKeys(ownKeys);
  line.write(echo);
  return line.holdsPersonsText(SIZE, wasTypedIn);
}

describe("the line at a shell's prompt", () => {
  for (const [what, echo, expected] of [
    ['nothing', '\x1b[?2004h', false],
    ['a word', 'git', true],
    ['a word that was erased', 'git\b\b\b\x1b[K', false],
    ['a word that was erased from the left edge', 'git status\r\x1b[8C\x1b[K', false],
    ['a word with the cursor at its start', 'git\b\b\b', true],
    ['a line that wraps', 'x'.repeat(32), true],
    ['a prompt at the right edge', '\x1b[20C12:00\x1b[25D', false],
    ['a word before such a prompt', '\x1b[20C12:00\x1b[25Dls', true],
    ["a word, then a job's line", 'git[1] Done\r\n', true],
  ] as const) {
    it(`is ${expected ? '' : 'not '}the person's with ${what}`, () => {
      assert.equal(holds(echo), expected);
    });
  }

  it("does not take a job's finished lines for typing", () => {
    assert.equal(holds('listening\r\n', { wasTypedIn: false }), false);
  });

  it("tells an agent's own keys from what the person adds to them", () => {
    assert.equal(holds('echo a', { ownKeys: 'ls\recho a' }), false);
    assert.equal(holds('echo ab', { ownKeys: 'echo a' }), true);
    assert.equal(holds('echo', { ownKeys: 'ech\t' }), false);
  });
});
