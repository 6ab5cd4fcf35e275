import fc from 'fast-check';
import assert from 'node:assert/strict';
import {
  CHARS_PER_PERIOD,
  FloodLimiter,
} from '../../../providers/terminal/src/engines/flood-limiter';
import {
  MAX_SCROLLBACK_CHARS,
  Scrollback,
} from '../../../providers/terminal/src/output/scrollback';
import { UnreadOutput } from '../../../providers/terminal/src/output/unread';
import { Run } from '../../../providers/terminal/src/run';
import { Transcript } from '../../../providers/terminal/src/transcript';

const ROOMY = { bytes: 100_000, lines: 10_000 };

describe('unread terminal output', () => {
  function running() {
    const transcript = new Transcript(
      () => 2000,
      () => undefined,
    );
    const run = new Run('a command', 1);
    transcript.turnTo(run);
    return { transcript, take: () => run.unread.take(transcript.liveOf(run), ROOMY) };
  }

  it('gives each line once, wherever it is taken', () => {
    const line = fc.tuple(fc.constantFrom('', 'same', 'x'.repeat(300), '\x1b[K'), fc.boolean());
    fc.assert(
      fc.property(fc.array(line, { maxLength: 120, size: 'max' }), (lines) => {
        const { transcript, take } = running();
        let taken = '';
        for (const [text, isTaken] of lines) {
          transcript.write(`${text}\r\n`);
          if (isTaken) taken += take();
        }
        const printed = lines.map(([text]) => `${text.replace('\x1b[K', '')}\n`).join('');
        assert.equal(taken + take(), printed);
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  it('gives the rest of a line that grew, and all of one that was redrawn', () => {
    const { transcript, take } = running();
    const after = (text) => (transcript.write(text), take());
    assert.equal(after('Name? '), 'Name? ');
    assert.equal(after('Ada\r\n10%'), 'Ada\n10%');
    assert.equal(after('\r20%'), '20%');
    assert.equal(after('\r\ndone\r\n'), 'done\n');
  });

  it('is cut just past the limit on bytes, between characters', () => {
    const take = (text) => new UnreadOutput(1000).take(text, { bytes: 12, lines: 10 });
    assert.equal(take('漢'.repeat(4)), '漢'.repeat(4));
    assert.match(take(`a${'漢'.repeat(4)}`), /^a漢\n\[output truncated: .*\(3 bytes\).*\]\n漢漢$/);
  });

  it('counts what it cuts from a flood', () => {
    const unread = new UnreadOutput(1000);
    for (let index = 0; index < 10_000; index++) unread.append(`${String(index).padStart(4)}\n`);
    assert.equal(
      unread.take('', { bytes: 24, lines: 100 }),
      '   0\n   1\n[output truncated: 9996 lines (49980 bytes) cut from the middle]\n9998\n9999\n',
    );
  });
});

describe("a terminal's buffer", () => {
  it('holds a bounded amount of one endless line', () => {
    const scrollback = new Scrollback(() => 10);
    const block = 'x'.repeat(MAX_SCROLLBACK_CHARS / 100);
    for (let count = 0; count < 100; count++) scrollback.append(block);
    assert.equal(scrollback.read('').length, MAX_SCROLLBACK_CHARS);
    scrollback.append('y');
    assert.ok(scrollback.read('').length < MAX_SCROLLBACK_CHARS);
  });

  it('can be cleared under a running command, which loses nothing', () => {
    const transcript = new Transcript(
      () => 2000,
      () => undefined,
    );
    const run = new Run('a command', 1);
    transcript.turnTo(run);
    transcript.write('old\r\n');
    transcript.clear();
    transcript.write('new');
    assert.equal(transcript.read(), 'new');
    transcript.turnTo('muted');
    transcript.write('prompt> ');
    assert.deepEqual([transcript.read(), run.unread.take('', ROOMY)], ['new\n', 'old\nnew']);
  });
});

describe("the throttle of a pty's tab", () => {
  function beforeOpening(chunks) {
    let shown = '';
    const throttle = new FloodLimiter((text) => (shown += text));
    for (const chunk of chunks) throttle.write(chunk);
    assert.equal(shown, '');
    throttle.open();
    throttle.dispose();
    return shown;
  }

  it('holds output back up to its limit, and past that says that it skipped', () => {
    const rest = 'x'.repeat(CHARS_PER_PERIOD - 1);
    assert.equal(beforeOpening(['a', rest]), `a${rest}`);
    assert.match(beforeOpening(['ab', rest]).replace(rest, ''), /skipped\]\S*\r\n$/);
  });
});
