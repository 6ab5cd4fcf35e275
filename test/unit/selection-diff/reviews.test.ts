import { deferred } from '@vscode-mcp/base';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { resultOf } from '../../../providers/selection-diff/src/diff/results';
import { MAX_PENDING_DIFFS, Reviews } from '../../../providers/selection-diff/src/diff/reviews';
import { MAX_SIDE_BYTES } from '../../../providers/selection-diff/src/diff/sides';
import { scratch, writeFiles } from '../../rig/support';

const ann = { id: 'a', name: 'first' };
const bob = { id: 'b', name: 'second' };

describe('reviews', () => {
  let folder, views, reviews;

  beforeEach(() => {
    folder = scratch({ 'a.txt': 'old\n' });
    views = [];
    reviews = new Reviews({
      hasUnsavedEdits: () => false,
      show(_proposal, original, answer) {
        const view = { original, answer, closes: 0, typed: undefined };
        views.push(view);
        return {
          shown: Promise.resolve(),
          editedText: () => view.typed,
          close: async () => void view.closes++,
        };
      },
    });
  });

  const propose = (name, { client = ann, content = 'new\n' } = {}) =>
    reviews.open({
      client,
      file: path.join(folder, name),
      displayPath: name,
      content,
      editable: true,
    });
  const open = async (name, options?) => {
    const review = propose(name, options);
    await review.shown;
    return review;
  };
  const result = async (review) => resultOf(await review.outcome, 'a.txt').structuredContent;

  it('takes the first answer, and closes the view once', async () => {
    const review = await open('a.txt');
    views[0].answer('accepted');
    views[0].answer('rejected');
    assert.deepEqual(await reviews.close(ann), []);
    assert.deepEqual(await result(review), { accepted: true });
    assert.equal(views[0].closes, 1);
  });

  it('answers a proposal that is closed while the editor has yet to show it', async () => {
    const asked = deferred();
    const view = { shown: deferred().promise, editedText: () => undefined, close: async () => {} };
    reviews = new Reviews({ hasUnsavedEdits: () => false, show: () => (asked.resolve(), view) });
    const review = propose('a.txt');
    await asked.promise;
    await reviews.close(ann);
    await review.shown;
    assert.deepEqual(await result(review), { accepted: false });
  });

  it('shows nothing for a proposal that is closed while its file is read', async () => {
    const review = propose('a.txt');
    await reviews.close(ann);
    await review.shown;
    assert.deepEqual([await result(review), views], [{ accepted: false }, []]);
  });

  it("replaces a client's proposal for the same file, by any name, and nobody else's", async () => {
    fs.symlinkSync('a.txt', path.join(folder, 'link.txt'));
    const first = await open('a.txt');
    const others = await open('a.txt', { client: bob });
    const second = await open('link.txt');
    assert.equal((await first.outcome).ending, 'replaced');
    assert.deepEqual(await reviews.close(ann), [second]);
    assert.deepEqual(await reviews.close(bob, path.join(folder, 'a.txt')), [others]);
  });

  it('keeps the first proposal when the second is refused', async () => {
    const first = await open('a.txt');
    assert.throws(() => propose('a.txt', { content: 'a\0b' }), /NUL/);
    assert.deepEqual(await reviews.close(ann), [first]);
  });

  it('returns content only for an accepted proposal that differs', async () => {
    for (const [typed, answer, expected] of [
      ['mine\n', 'accepted', { accepted: true, content: 'mine\n' }],
      ['', 'accepted', { accepted: true, content: '' }],
      ['new\n', 'accepted', { accepted: true }],
      ['mine\n', 'rejected', { accepted: false }],
    ]) {
      const review = await open('a.txt');
      Object.assign(views.at(-1), { typed }).answer(answer);
      assert.deepEqual(await result(review), expected);
    }
  });

  it('notices a file that was changed, removed or made, but not one that was only touched', async () => {
    for (const [name, change, expected] of [
      ['a.txt', (file) => fs.utimesSync(file, 1, 1), false],
      ['a.txt', (file) => fs.writeFileSync(file, 'odd\n'), true],
      ['a.txt', (file) => fs.rmSync(file), true],
      ['b.txt', (file) => fs.writeFileSync(file, ''), true],
    ] as const) {
      const review = await open(name);
      change(path.join(folder, name));
      review.end('accepted');
      assert.equal((await review.outcome).fileChanged, expected, String(change));
    }
  });

  it('bounds the pending diffs, and still lets one be replaced', async () => {
    for (let index = 0; index < MAX_PENDING_DIFFS; index++) await open(`${index}.txt`);
    assert.throws(() => propose('more.txt'), /32 diffs already wait/);
    await open('0.txt');
  });

  it('bounds both sides', async () => {
    const full = 'x'.repeat(MAX_SIDE_BYTES);
    writeFiles(folder, { full, over: `${full}x` });
    await open('full', { content: full });
    await assert.rejects(open('over'), /over the limit of 10 MB/);
    assert.throws(() => propose('a.txt', { content: `${full}x` }), /newContent is over the limit/);
  });

  it('refuses folders and binary files, takes UTF-16, and leaves no refusal pending', async () => {
    writeFiles(folder, { binary: Buffer.from([1, 0]), wide: Buffer.from('\uFEFFa', 'utf16le') });
    await assert.rejects(open('.'), /not a regular file/);
    await assert.rejects(open('binary'), /binary file/);
    const wide = await open('wide');
    assert.deepEqual(await reviews.close(ann), [wide]);
  });
});
