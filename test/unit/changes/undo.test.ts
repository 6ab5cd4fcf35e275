import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { perform, Writer } from '../../../core/base/src';
import { Journal } from '../../../core/base/src/writer/journal';
import { turnState } from '../../../providers/changes/src/store/turn';
import { oneFile, someHunks, wholeTurn } from '../../../providers/changes/src/undo/choices';
import { describeOnPosix } from '../../rig/platform';
import { scratch, writeFiles } from '../../rig/support';
import { COMMIT, desks, INIT, sh, snapshot } from './desk';

const LINES = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n';
const paths = (files) => files.map((it) => it.path);

describeOnPosix('undoing a turn', () => {
  const desk = desks();

  /** The undo gives back the very tree of before, and a redo that of after. */
  async function thereAndBack(it, tools) {
    const before = snapshot(it.root);
    const turn = await it.turn(tools);
    const after = snapshot(it.root);
    assert.notDeepEqual(after, before);
    it.reload();
    await it.undo(turn);
    assert.deepEqual(snapshot(it.root), before);
    await it.redo(turn);
    assert.deepEqual(snapshot(it.root), after);
    return turn;
  }

  for (const [where, setUp, options] of [
    ['in a repository', INIT, {}],
    ['where nothing is watched', INIT, { isWatched: false }],
    ['in a folder that is no repository', 'true', {}],
  ] as const) {
    it(`puts back the bytes and modes of every kind of file, ${where}`, async () => {
      const files = {
        ...{
          'text.txt': LINES,
          'dirty.txt': 'a\n',
          'run.sh': 'true\n',
          'old/deep/moved.txt': LINES,
        },
        ...{
          'image.bin': Buffer.from([0, 255, 1]),
          'latin.txt': Buffer.from('caf\xe9\r\nb', 'latin1'),
        },
        ...{
          'becomes-folder': 'a',
          'becomes-file/inner': 'b',
          'é *[x].txt': 'odd\n',
          ':magic': 'm',
        },
      };
      const links = 'ln -s text.txt link; chmod 750 run.sh; mkdir empty';
      const it = desk(
        files,
        `${links}; ${setUp}; echo mine >> dirty.txt; echo mine > untracked.txt; chmod 600 untracked.txt`,
        options,
      );
      const turn = await thereAndBack(it, [
        'sed -i s/two/2/ text.txt; echo agent >> dirty.txt; rm untracked.txt; chmod 644 run.sh; rmdir empty',
        'mkdir -p new/er; mv old/deep/moved.txt new/er/; rm -r old; printf "\\0\\2" > image.bin; echo c >> latin.txt',
        'rm link; ln -s run.sh link; ln -s /nowhere dangling; mkfifo pipe; rm pipe; echo x >> é*; echo x >> :magic',
        'rm becomes-folder; mkdir becomes-folder; echo a > becomes-folder/a; rm -r becomes-file; echo b > becomes-file',
      ]);
      assert.equal(turn.prompt, 'Do it');
      assert.equal(
        turn.files.find((it) => it.path === 'new/er/moved.txt').movedFrom,
        'old/deep/moved.txt',
      );
    });
  }

  it('gives back the bytes on disk, where git holds others', async () => {
    const attributes = '*.crlf text eol=crlf\n*.rot filter=rot\n*.mixed text\n';
    const rot = 'tr a-z n-za-m';
    const it = desk(
      {
        '.gitattributes': attributes,
        'a.crlf': 'a\r\nb\r\n',
        'a.rot': 'abc\n',
        'a.mixed': 'a\r\nb\n',
        hidden: 'a\n',
      },
      `touch -d 2020-01-01 a.* hidden; git init -q; git config filter.rot.clean "${rot}"; git config filter.rot.smudge "${rot}"; ${COMMIT}
       git update-index --assume-unchanged hidden; echo mine >> hidden`,
    );
    await thereAndBack(it, 'for f in a.* hidden; do echo new > $f; done');
  });

  it('works in a submodule, and writes nothing into any .git', async () => {
    const library = scratch({ 'lib.txt': LINES });
    sh(library, INIT);
    const it = desk(
      { 'a.txt': 'a\n', 'nested/n.txt': 'n\n' },
      `(cd nested; ${INIT}); git init -q; git submodule add -q ${library} sub; ${COMMIT}`,
    );
    const gits = () =>
      Object.entries(snapshot(it.root, { withGit: true })).filter(([name]) => /\.git\b/.test(name));
    const before = gits();
    const turn = await thereAndBack(
      it,
      'echo x >> sub/lib.txt; echo y > sub/new.txt; rm nested/n.txt a.txt',
    );
    assert.deepEqual(paths(turn.files), ['a.txt', 'nested/n.txt', 'sub/lib.txt', 'sub/new.txt']);
    assert.deepEqual(gits(), before);
  });

  it('leaves the untracked files that the turn never touched, also in a folder that it made', async () => {
    const it = desk({ 'a.txt': 'a\n' }, `${INIT}; echo mine > notes.txt`);
    const turn = await it.turn('echo b > a.txt; mkdir made; echo c > made/agents.txt');
    writeFiles(it.root, { 'made/mine.txt': 'mine\n' });
    await it.undo(turn);
    assert.deepEqual(Object.keys(snapshot(it.root)), [
      '.',
      'a.txt',
      'made',
      'made/mine.txt',
      'notes.txt',
    ]);
  });

  it('never deletes what a changed .gitignore has covered or uncovered', async () => {
    const it = desk(
      { 'a.txt': 'a\n' },
      `${INIT}; printf 'data\\n*.db\\n' > .gitignore; mkdir data; echo 1 > data/x; echo 2 > my.db; echo 3 > notes`,
    );
    const turn = await thereAndBack(it, ['echo notes > .gitignore', 'echo more >> data/x']);
    assert.deepEqual(paths(turn.files), ['.gitignore', 'data/x']);
  });

  it('names what it does not keep, stores none of it, and leaves the only copy of what was moved out of there', async () => {
    const it = desk({
      '.gitignore': 'data\n*.log\n',
      'data/x': 'precious',
      '.env': 'KEY=hush',
      'a.txt': 'a\n',
    });
    const turn = await it.turn([
      'echo b > a.txt; echo hush2 >> .env; echo loud > run.log; head -c 6000000 /dev/zero > big',
      'mv data shown; mv .env settings.txt; git init -q clone; echo c > clone/c',
    ]);
    assert.deepEqual(Object.fromEntries(turn.unkept.map(({ path, why }) => [path, why])), {
      ...{ '.env': 'private', 'settings.txt': 'private', big: 'too large', clone: 'a repository' },
      ...{ 'run.log': 'ignored', data: 'ignored', 'shown/x': 'ignored' },
    });
    const { message } = await it.undo(turn);
    assert.match(
      message,
      /^Undid the changes to 1 file: a\.txt\. Left, since no copy was kept: .*\.env \(private\)/,
    );
    assert.deepEqual(
      [it.read('shown/x'), it.read('settings.txt')],
      ['precious', 'KEY=hushhush2\n'],
    );
    assert.doesNotMatch(it.stored(), /hush|loud/);
  });

  it('keeps what the person wrote during the turn and after it, and later turns', async () => {
    const it = desk({ a: LINES });
    const turn = await it.turn([
      async () => {
        it.sh('sed -i s/one/1/ a');
        await it.save({ a: it.read('a').replace('two', 'mine'), b: 'mine' });
      },
      'sed -i s/four/4/ a',
    ]);
    await it.turn('sed -i s/six/6/ a', 'two');
    it.sh('sed -i "1i top" a');
    await it.undo(turn);
    assert.deepEqual(
      [it.read('a'), it.read('b')],
      ['top\none\nmine\nthree\nfour\nfive\n6\nseven\n', 'mine'],
    );
  });

  for (const [what, agents, persons, why] of [
    [
      'lines overlap',
      'sed -i s/two/2/ a',
      'sed -i s/2/II/ a',
      /a: changed since, in the same lines/,
    ],
    ['a new file has grown', 'echo 1 > n', 'echo mine >> n', /n: changed since/],
    ['a deleted file is there again', 'rm a', 'echo mine > a', /a: changed since/],
    [
      'a folder is in its place',
      'rm a',
      'mkdir a; echo mine > a/b',
      /a: something else is in its place/,
    ],
    [
      'a line would run into theirs',
      'printf "\\nnext\\n" >> open',
      'echo mine >> open',
      /open: changed since/,
    ],
    [
      'its folder has become a link',
      'echo 2 > d/f',
      'mv d ../out; ln -s ../out d',
      /d\/f: deleted or moved since/,
    ],
  ] as const) {
    it(`changes nothing, and names the file, where ${what}`, async () => {
      const it = desk({ a: LINES, open: 'no end', other: 'o\n', 'd/f': '1\n' });
      const turn = await it.turn(`${agents}; echo changed > other`);
      it.sh(persons);
      const before = snapshot(path.dirname(it.root));
      const refusal = await it.undo(turn).catch((error) => error);
      assert.match(refusal.message, why);
      assert.deepEqual(snapshot(path.dirname(it.root)), before);
      await it.undo(turn, wholeTurn(paths(refusal.obstacles)));
      assert.equal(it.read('other'), 'o\n');
    });
  }

  it('can be taken back where its file was made twice, and is gone again', async () => {
    const it = desk({ a: 'a\n' });
    await it.log.beginTurn(it.agent(), [it.place], 'Go');
    for (const text of ['first', 'second']) {
      await it.tool(`echo ${text} > made; echo ${text} >> a`);
      it.sh('rm made');
    }
    const before = snapshot(it.root);
    await it.redo(it.turns[0], (await it.undo(it.turns[0])).same);
    assert.deepEqual(snapshot(it.root), before);
  });

  it('refuses a file with unsaved text', async () => {
    const it = desk({ a: LINES });
    const turn = await it.turn('echo x >> a');
    it.unsaved.add(it.path('a'));
    await assert.rejects(it.undo(turn), /a: it has unsaved text/);
  });

  it('keeps and undoes single hunks and files, and leaves what was kept', async () => {
    const it = desk({ a: LINES, b: 'b\n', c: 'c\n' });
    const turn = await it.turn('sed -i "s/one/1/; /three/d; s/six/6\\n6/" a; echo B > b; mv c d');
    await it.undo(turn, someHunks('a', [1]));
    await it.reviewer.keep(turn, someHunks('a', [2]));
    await it.undo(turn, oneFile('d'));
    assert.deepEqual(
      [it.read('a'), it.read('c')],
      ['1\ntwo\nthree\nfour\nfive\n6\n6\nseven\n', 'c\n'],
    );
    const { same, message } = await it.undo(turn);
    assert.match(message, /What you had kept stays, in a\./);
    assert.deepEqual(
      [it.read('a'), turnState(it.turns[0])],
      [LINES.replace('six', '6\n6'), 'kept'],
    );
    await it.redo(turn, same);
    assert.deepEqual(
      [it.read('a').slice(0, 11), it.read('b'), it.read('c')],
      ['1\ntwo\nthree', 'B\n', 'c\n'],
    );
  });

  it('does not put back twice what the person has put back', async () => {
    const it = desk({ a: LINES, b: 'b\n' });
    const turn = await it.turn('sed -i "/two/d; /six/d" a; rm b');
    it.sh('git checkout -q b; sed -i "1a two" a');
    await it.undo(turn);
    assert.equal(it.read('a'), LINES);
  });

  it('is whole or not at all, wherever a crash stops it', async () => {
    const it = desk({ a: LINES, gone: 'g\n', 'run.sh': '' });
    const turn = await it.turn('echo x >> a; rm gone; mkdir d; ln -s a d/link; chmod +x run.sh');
    const after = snapshot(it.root);
    const { steps } = it.reviewer.plan(turn, wholeTurn(), 'undo');
    const journalFolder = path.join(it.storage, 'journal');
    for (let done = 1; done <= steps.length; done++) {
      const journal = new Journal(journalFolder);
      journal.abandon(await journal.add(steps, [it.root]));
      for (const step of steps.slice(0, done)) await perform(step);
      await new Writer({ journalFolder, folders: () => [it.root], tell() {} }).recover();
      assert.deepEqual(snapshot(it.root), after);
    }
  });

  it('refuses where the stored bytes are damaged', async () => {
    const it = desk({ a: LINES });
    const turn = await it.turn('echo x > a');
    fs.writeFileSync(path.join(it.storage, 'blobs', turn.files[0].edits[0].before.hash), 'damaged');
    await assert.rejects(it.undo(turn), /no longer kept/);
    assert.equal(it.read('a'), 'x\n');
  });
});

describeOnPosix('the store of turns', () => {
  const desk = desks();

  it('is private, and holds what changed and not the repository', async () => {
    const it = desk(
      {
        '.gitattributes': '*.crlf text eol=crlf\n',
        a: 'old\n',
        b: 'untouched\n',
        'c.crlf': 'untouched\r\n',
      },
      `${INIT}; echo uncommitted > d`,
    );
    await it.turn('echo new > a');
    assert.match(it.stored(), /uncommitted/);
    assert.doesNotMatch(it.stored(), /untouched/);
    for (const name of fs.readdirSync(it.storage, { recursive: true }))
      assert.equal(fs.statSync(path.join(it.storage, `${name}`)).mode & 0o77, 0, `${name}`);
  });

  it('is bounded in size and in age, and gives up the oldest turns first', async () => {
    const it = desk({}, INIT, { limits: { days: 14, turns: 10, bytes: 2500 } });
    for (const name of 'abcd') await it.turn(`yes ${name} | head -c 1000 > ${name}`);
    await it.store.prune();
    assert.deepEqual(
      it.turns.flatMap(({ files }) => paths(files)),
      ['d', 'c'],
    );
    assert.equal(fs.readdirSync(it.store.blobs.folder).length, 2);
    await it.store.prune(Date.now() + 15 * 24 * 3_600_000);
    assert.deepEqual([it.turns, fs.readdirSync(it.store.blobs.folder)], [[], []]);
  });

  it('stays empty when it is turned off, and the check still gets the old text', async () => {
    const it = desk({}, `${INIT}; echo old > a`, { isKeeping: false });
    await it.turn('echo new > a');
    assert.deepEqual(
      [fs.readdirSync(it.storage), it.unchecked()],
      [[], [{ file: 'a', before: 'old\n' }]],
    );
  });

  it('opens a turn of version 1', async () => {
    const it = desk({ a: 'old\n' });
    const { id } = await it.turn('echo new > a');
    const file = path.join(it.store.turns.folder, fs.readdirSync(it.store.turns.folder)[0]);
    const version = (hash) => ({ type: 'file', hash, mode: 420 });
    const edit = {
      before: version('3367afdbbf91e638efe983616377c60477cc6612'),
      after: version('3e757656cf36eca53338e520d134963a44f793f8'),
      ...{ hunks: [{ lines: [0, 1, 0, 1], state: 'kept' }], added: 1, removed: 1 },
    };
    const lists = { unkept: [], madeFolders: [], removedFolders: [], problems: [], comments: [] };
    const turn = {
      version: 1,
      id,
      time: '2026-01-01T00:00:00.000Z',
      client: 'c',
      agent: 'c 1',
      ...it.place,
      hasEnded: true,
    };
    fs.writeFileSync(
      file,
      JSON.stringify({ ...turn, ...lists, files: [{ path: 'a', edits: [edit] }] }),
    );
    it.reload();
    await it.undo(it.turns[0]);
    assert.equal(it.read('a'), 'old\n');
  });
});
