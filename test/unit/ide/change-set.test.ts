import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { ChangeSet } from '../../../providers/ide/src/edits/change-set';
import { decodeFile } from '../../../providers/ide/src/text/file-text';
import { scratch, writeFiles } from '../../rig/support';

const start = { line: 0, character: 0 };
const PREFIX = [{ range: { start, end: start }, newText: 'new ' }];

describe('a set of changes', () => {
  let folder;
  let changes;
  const at = (name) => path.join(folder, name);
  const contents = () =>
    Object.fromEntries(
      fs.readdirSync(folder).map((name) => [name, fs.readFileSync(at(name), 'utf8')]),
    );

  beforeEach(() => {
    folder = scratch({ a: 'a', b: 'b' });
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
    await changes.commit();
    assert.deepEqual(contents(), { made: 'new c', moved: 'new a' });
    assert.equal(fs.statSync(at('moved')).mode & 0o777, 0o700);
  });

  it('writes nothing if one file is newer on disk', async () => {
    await changes.edit(at('a'), PREFIX);
    await changes.edit(at('b'), PREFIX);
    writeFiles(folder, { b: 'B' });
    await assert.rejects(changes.commit(), /Cannot change b: it changed on disk/);
    assert.deepEqual(contents(), { a: 'a', b: 'B' });
  });

  it('takes back what it wrote when a later write fails', async () => {
    await changes.edit(at('a'), PREFIX);
    await changes.create(at('c'), Buffer.from('c'));
    await changes.create(at('c/inside'), Buffer.from('d'));
    await assert.rejects(changes.commit(), /^Error: Nothing was changed/);
    assert.deepEqual(contents(), { a: 'a', b: 'b' });
  });

  it('overwrites a file only when told to', async () => {
    await assert.rejects(changes.move(at('a'), at('b')), /b: it exists already/);
    await changes.create(at('b'), Buffer.alloc(0), { ignoreIfExists: true });
    assert.deepEqual(changes.changes, []);
  });

  it('writes through a link', async () => {
    fs.symlinkSync('a', at('link'));
    await changes.edit(at('link'), PREFIX);
    await changes.commit();
    assert.equal(contents().a, 'new a');
  });
});
