import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ChangeSet } from '../../../providers/ide/src/files/change-set';
import { Journal } from '../../../core/base/src/writer/journal';
import { inverse, perform } from '../../../core/base/src/writer/steps';
import { Writer } from '../../../core/base/src/writer/writer';
import { decodeFile } from '../../../providers/ide/src/text/file-text';
import { assertMode } from '../../rig/platform';
import { scratch, writeFiles } from '../../rig/support';

const start = { line: 0, character: 0 };
const PREFIX = [{ range: { start, end: start }, newText: 'new ' }];

describe('a set of changes', () => {
  let folder;
  let changes;
  let journalFolder;
  let writer;
  let told;
  const commit = (steps = changes.steps) => writer.commit(steps, path.basename);
  const at = (name) => path.join(folder, name);
  const contents = () =>
    Object.fromEntries(
      fs.readdirSync(folder).map((name) => [name, fs.readFileSync(at(name), 'utf8')]),
    );

  beforeEach(() => {
    folder = scratch({ a: 'a', b: 'b' });
    journalFolder = scratch();
    told = [];
    writer = new Writer({
      journalFolder,
      folders: () => [folder],
      tell: (text) => told.push(text),
    });
    changes = new ChangeSet({
      decode: (_file, bytes) => decodeFile(bytes),
      displayPath: path.basename,
    });
  });

  it('edits, creates, moves and deletes, but only on commit', async () => {
    fs.chmodSync(at('a'), 0o700);
    await changes.edit(at('a'), PREFIX);
    await changes.move(at('a'), at('moved'));
    await changes.create(at('made'), Buffer.from('c'));
    await changes.edit(at('made'), PREFIX);
    await changes.delete(at('b'));
    assert.deepEqual(contents(), { a: 'a', b: 'b' });
    await commit();
    assert.deepEqual(contents(), { made: 'new c', moved: 'new a' });
    assertMode(at('moved'), 0o700);
  });

  it('waits for a reader that holds the file, as a scanner does on Windows', async () => {
    await changes.edit(at('a'), PREFIX);
    const reader = fs.openSync(at('a'), 'r');
    await Promise.all([commit(), sleep(100).then(() => fs.closeSync(reader))]);
    assert.deepEqual(contents(), { a: 'new a', b: 'b' });
  });

  it('writes nothing if one file is newer on disk', async () => {
    await changes.edit(at('a'), PREFIX);
    await changes.edit(at('b'), PREFIX);
    writeFiles(folder, { b: 'B' });
    await assert.rejects(commit(), /Cannot change b: it changed on disk/);
    assert.deepEqual(contents(), { a: 'a', b: 'B' });
  });

  it('takes back what it wrote when a later write fails', async () => {
    await changes.edit(at('a'), PREFIX);
    await changes.create(at('c/inside'), Buffer.from('d'));
    writeFiles(folder, { c: 'in the way' });
    await assert.rejects(commit(), /^Error: Nothing was changed/);
    assert.deepEqual(contents(), { a: 'a', b: 'b', c: 'in the way' });
  });

  it('overwrites a file only when told to', async () => {
    await assert.rejects(changes.move(at('a'), at('b')), /b: it exists already/);
    await changes.create(at('b'), Buffer.alloc(0), { ignoreIfExists: true });
    assert.deepEqual(changes.changes, []);
  });

  it('is taken back whole by the inverse of its steps', async () => {
    await changes.edit(at('a'), PREFIX);
    await changes.move(at('a'), at('new/folder/a'));
    await changes.move(at('b'), at('B'));
    await commit();
    await commit(changes.steps.map(inverse).reverse());
    assert.deepEqual(contents(), { a: 'a', b: 'b' });
  });

  it('lets one of two writers of a file through, and refuses the other', async () => {
    const rival = new Writer({ journalFolder, folders: () => [folder], tell: () => undefined });
    const steps = (text) =>
      ['a', 'b'].map(
        (name) =>
          ({
            kind: 'write',
            path: at(name),
            before: Buffer.from(name),
            after: Buffer.from(text),
          }) as const,
      );
    const results = await Promise.allSettled([
      commit(steps('0')),
      rival.commit(steps('1').reverse(), path.basename),
    ]);
    const winners = results.flatMap(({ status }, index) =>
      status === 'fulfilled' ? `${index}` : [],
    );
    assert.equal(winners.length, 1);
    assert.deepEqual(contents(), { a: winners[0], b: winners[0] });
    assert.deepEqual(fs.readdirSync(journalFolder), []);
  });

  it('undoes an abandoned edit, but for a file that has changed since', async () => {
    await changes.edit(at('a'), PREFIX);
    await changes.edit(at('b'), PREFIX);
    const journal = new Journal(journalFolder);
    journal.abandon(await journal.add(changes.steps, [folder]));
    for (const step of changes.steps) await perform(step);
    writeFiles(folder, { b: 'newer' });
    await writer.recover();
    assert.deepEqual(contents(), { a: 'a', b: 'newer' });
    assert.match(
      told.join(),
      /interrupted.*Restored: a\. Left, because they have changed since: b\.$/,
    );
    assert.deepEqual(
      [writer.noticesFor('agent').length, writer.noticesFor('agent').length],
      [1, 0],
    );
  });

  it('keeps hard links together', async () => {
    fs.linkSync(at('a'), at('twin'));
    await changes.edit(at('a'), PREFIX);
    await commit();
    assert.equal(contents().twin, 'new a');
  });

  it('writes through a link', async () => {
    fs.symlinkSync('a', at('link'));
    await changes.edit(at('link'), PREFIX);
    await commit();
    assert.equal(contents().a, 'new a');
  });
});
