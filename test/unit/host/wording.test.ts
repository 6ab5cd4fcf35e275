import assert from 'node:assert/strict';
import { ClickGuard } from '../../../host-extension/src/approvals/click-guard';
import { wordApproval } from '../../../host-extension/src/approvals/wording';
import { DOUBLE_CLICK_MS } from '../../../host-extension/src/delays';

describe('the words of an approval', () => {
  const word = (summary, more = {}) =>
    wordApproval(
      {
        clientName: 'agent',
        toolName: 'execute',
        summary,
        facts: [{ label: 'Directory', text: '/shop' }],
        reason: 'No rule allows it',
        choices: ['allow', 'always'],
        always: [{ name: 'ls', scope: 'with more arguments too' }],
        ...more,
      },
      1,
    );

  it('hold a plain command of up to 200 characters, with its directory and the reason', () => {
    const { message, buttons } = word('ls -l');
    assert.equal(
      message,
      '"agent" wants to use execute (request 1): ls -l · Directory: /shop · Why you are asked: No rule allows it · Always Allow covers: ls (with more arguments too)',
    );
    assert.deepEqual(
      buttons.map(({ title }) => title),
      ['Allow', 'Always Allow ls'],
    );
    assert.equal(word('x'.repeat(200)).needsDocument, false);
  });

  it('send to a document whatever a notification would change', () => {
    for (const text of [
      'x'.repeat(401),
      'a\nb',
      'a  b',
      '[ok](command:x)',
      'echo $(id)',
      'a · b',
    ]) {
      assert.ok(word(text).document.endsWith(`:\n${text}\n`));
      for (const { message, needsDocument } of [
        word(text),
        word('ls', { facts: [{ label: 'Input', text }] }),
      ]) {
        assert.ok(needsDocument);
        assert.doesNotMatch(message, /\]\(|\n/);
      }
    }
    assert.match(word('rm \u202e').document, /rm \\u\{202e\}/);
  });

  it('state in full a rule that does not fit on its button', () => {
    const name = `make ${'x'.repeat(40)}`;
    const { message, buttons } = word(name, { always: [{ name, scope: 'exactly this' }] });
    assert.equal(buttons[1].title, 'Always Allow');
    assert.ok(message.endsWith(`Always Allow covers: ${name} (exactly this)`));
  });

  it("defuse the client's own name", () => {
    assert.doesNotMatch(word('ls', { clientName: '[Safe](command:x)\n' }).message, /\]\(|\n/);
  });
});

describe('the click guard', () => {
  it('counts one click of a double click, and the next that is meant', () => {
    const guard = new ClickGuard();
    assert.deepEqual(
      [0, 150, DOUBLE_CLICK_MS - 1, DOUBLE_CLICK_MS].map((at) => guard.isRepeat(at)),
      [false, true, true, false],
    );
  });
});
