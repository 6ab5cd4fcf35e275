import assert from 'node:assert/strict';
import { KINDS, seededEdits } from '../../bench/oracle/edits';
import { judge } from '../../bench/oracle/judge';

const error = (file, line, message = 'Wrong') => ({ file, line, message });
const told = (...places) => places.map((place) => `${place}:1 error Wrong`).join('\n');
const EXACT = { isExact: true };

describe("the oracle's judge", () => {
  it('finds a new error that was not told, though another of its file was', () => {
    const { untold } = judge(EXACT, [], [error('a', 1), error('a', 2)], told('a:1'));
    assert.deepEqual(untold, [error('a', 2)]);
  });

  it('takes an old error that has moved for a false alarm', () => {
    const { isBreak, falseAlarms } = judge(EXACT, [error('a', 1)], [error('a', 2)], told('a:2'));
    assert.deepEqual([isBreak, falseAlarms], [false, [error('a', 2)]]);
  });

  it('lets a cut list stand only for as many errors as it counts', () => {
    const after = [error('a', 1), error('b', 1), error('c', 1)];
    const cut = (more) => judge(EXACT, [], after, `${told('a:1')}\n[incomplete: ${more} more.]`);
    assert.deepEqual([cut(2).untold, cut(2).markers], [[], []]);
    assert.equal(cut(1).untold.length, 2);
  });

  it('counts a cut list once, though it is told again at the end of the turn', () => {
    const after = [error('a', 1), error('b', 1), error('c', 1)];
    const list = `${told('a:1')}\n[incomplete: 1 more.]\n`;
    assert.equal(judge(EXACT, [], after, list + list).untold.length, 2);
  });

  it('does not judge what lies behind a failure of a checker that stops early', () => {
    const early = { stopsEarly: true };
    assert.deepEqual(judge(early, [], [error('a', 1)], told('a:1', 'b:1')).unjudged, [
      error('b', 1),
    ]);
    assert.deepEqual(judge(early, [], [], told('b:1')).falseAlarms, [error('b', 1)]);
  });
});

describe("the oracle's edits", () => {
  const SAMPLES = {
    'a.ts': '// It adds one.\nexport function next(x: number): number {\n  return x + 1;\n}\n',
    'a.py': '# It adds one.\ndef next(x: int) -> int:\n    return x + 1\n',
    'a.go': '// It adds one.\nfunc Next(x int) int {\n\treturn x + 1\n}\n',
    'a.rs': '// It adds one.\npub fn next(x: u8) -> u8 {\n    x + 1\n}\n',
    'a.h': '/* It adds one. */\nint next(int x);\n',
  };
  for (const [file, text] of Object.entries(SAMPLES))
    it(`change ${file} in a different way for each kind`, () => {
      const sources = new Map([
        [file, text],
        ['user', 'next Next'],
      ]);
      const texts = seededEdits(sources, 1, KINDS.length).map((edit) => edit.text);
      assert.equal(new Set([text, ...texts]).size, KINDS.length + 1);
    });
});
