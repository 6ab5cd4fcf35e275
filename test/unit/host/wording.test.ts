import assert from 'node:assert/strict';
import { wordApproval } from '../../../host-extension/src/approvals/wording';

describe('the words of an approval', () => {
  const word = (summary, clientName = 'agent') =>
    wordApproval({ clientName, toolName: 'execute', summary }, 1);

  it('hold a plain command of up to 200 characters', () => {
    assert.deepEqual(word('ls -l'), { message: '"agent" wants to use execute (request 1): ls -l' });
    assert.equal(word('x'.repeat(200)).document, undefined);
  });

  it('send to a document whatever a notification would change', () => {
    for (const summary of ['x'.repeat(201), 'a\nb', 'a  b', '[ok](command:x)', 'echo $(id)']) {
      const { message, document } = word(summary);
      assert.ok(document.endsWith(`\n\n${summary}\n`));
      assert.doesNotMatch(message, /\]\(|\n/);
    }
    assert.match(word('rm \u202e').document, /rm \\u\{202e\}/);
  });

  it("defuse the client's own name", () => {
    assert.doesNotMatch(word('ls', '[Safe](command:x)\n').message, /\]\(|\n/);
  });
});
