import assert from 'node:assert/strict';
import path from 'node:path';
import { PrintedText } from '../../../providers/debug/src/common/printed-text';
import { InlineMatcher } from '../../../providers/debug/src/tasks/inline-matcher';
import { matcherNames } from '../../../providers/debug/src/tasks/matchers';

describe('printed text', () => {
  it('is plain, whatever pieces it comes in', () => {
    const printed = new PrintedText(100);
    const lines = [...'\x1b[32mone\x1b[0m\r\n\r\n10%\r100%\r\nopen \r'].flatMap((it) =>
      printed.append(it),
    );
    assert.deepEqual([lines, printed.read()], [['one', '', '100%'], 'one\n\n100%\nopen']);
  });

  it('counts all that it cuts, also past its capacity and in one long line', () => {
    for (const piece of ['é line\r\n', 'no end ']) {
      for (const [count, limit] of [
        [50, 100],
        [30_000, 100],
        [30_000, 1000],
      ]) {
        const printed = new PrintedText(1000);
        for (let at = 0; at < count; at++) printed.append(piece);
        const whole = piece.replace('\r', '').repeat(count).trimEnd();
        const [head, cut, tail] = printed.read(limit).split(/\n\[output truncated: (\d+) .*\]\n/);
        assert.ok(whole.startsWith(head) && whole.endsWith(tail));
        assert.equal(Buffer.byteLength(head + tail) + Number(cut), Buffer.byteLength(whole));
      }
    }
  });
});

describe('an inline problem matcher', () => {
  const folder = path.resolve('/w');
  const known = {
    matchers: [{ name: 'cc', severity: 'warning', pattern: '$cc' }],
    patterns: [{ name: 'cc', regexp: '^(\\S+)\\((.*)\\) (.*)', location: 2, message: 3 }],
  };
  const found = (given, output) => {
    const matcher = InlineMatcher.of(given, known, folder);
    return output
      .split('\n')
      .flatMap((line) => matcher.take(line) ?? [])
      .map(({ file, line, column, severity, message }) =>
        [path.relative(folder, file).replaceAll('\\', '/'), line, column, severity, message].join(
          ' ',
        ),
      );
  };

  it('has the default groups of the editor', () => {
    const pattern = { regexp: '^(.*):(\\d+):(\\d+)' };
    assert.deepEqual(found({ pattern }, 'other\na.c:2:3'), ['a.c 2 3 error a.c:2:3']);
  });

  it('inherits from its base', () => {
    const matcher = { base: '$cc', fileLocation: ['relative', '${workspaceFolder}/src'] };
    assert.deepEqual(found(matcher, 'a.c(4,5) unused'), ['src/a.c 4 5 warning unused']);
  });

  it('follows several lines, and loops on the last', () => {
    const pattern = [
      { regexp: '^(\\S+)$', file: 1 },
      { regexp: '^ +(\\d+) (\\w+) (.*)', line: 1, severity: 2, message: 3, loop: true },
    ];
    assert.deepEqual(
      found({ pattern }, 'a.js\n 1 W one\n 2 note two\n\n 9 E stray\nb.js\n 3 E three'),
      ['a.js 1 1 warning one', 'a.js 2 1 info two', 'b.js 3 1 error three'],
    );
  });

  it('leaves to the editor what only the editor knows, and survives a bad pattern', () => {
    const matchers = ['$tsc', { base: '$go' }, { pattern: '$msCompile' }, { base: '$cc' }];
    assert.deepEqual(matcherNames(matchers, known), ['$tsc', '$go', '$msCompile']);
    for (const given of [{ base: '$go' }, { pattern: { regexp: '(' } }, { pattern: [] }, '$cc'])
      assert.equal(InlineMatcher.of(given, known), undefined);
  });
});
