import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { Project, startEditor, TSCONFIG } from '../../editor/ide/project';
import { scratch, until, writeFiles } from '../../rig/support';

const sources = (count, a = 'alpha', b = 'beta') => ({
  'src/a.ts': `export const ${a} = 1;\n`,
  'src/b.ts': `export const ${b} = 2;\n`,
  ...Object.fromEntries(
    Array.from({ length: count }, (_, n) => [
      `src/use${n}.ts`,
      `import { ${a} } from './a';\nimport { ${b} } from './b';\nexport const sum = ${a} + ${b};\n`,
    ]),
  ),
});

describe('an edit that is disturbed', function () {
  this.timeout(280_000);
  const rename = { file: 'src/a.ts', symbol: 'alpha', new_name: 'first' };
  let editor;
  let project;
  before(async () => {
    editor = await startEditor({ fixtures: [] });
  });
  beforeEach(() => (project = new Project()));
  afterEach(() => project.window?.close());
  after(() => editor?.stop());

  const onDisk = () =>
    Object.fromEntries(
      fs
        .readdirSync(project.path('src'))
        .map((name) => [`src/${name}`, project.read(`src/${name}`)]),
    );

  it('leaves every file as it was on a full disk', async () => {
    const disk = scratch();
    execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=256k', 'tmpfs', disk]);
    try {
      const files = {
        ...sources(5),
        'src/z.ts': `import { alpha } from './a';\n//${'.'.repeat(20_000)}\n`,
      };
      writeFiles(disk, { 'tsconfig.json': TSCONFIG, ...files, room: 'for the small files' });
      await project.openFolder(editor, disk);
      assert.throws(() => project.write({ filler: Buffer.alloc(300_000) }), /ENOSPC/);
      fs.rmSync(project.path('room'));
      assert.equal(
        await project.error('rename_symbol', rename),
        'Nothing was changed. Cannot change src/z.ts: the disk is full.',
      );
      assert.deepEqual(onDisk(), files);
    } finally {
      execFileSync('umount', ['--lazy', disk]);
    }
  });

  it('applies the edits of two agents to the same files, or refuses one whole', async () => {
    await project.open(editor, { 'tsconfig.json': TSCONFIG, ...sources(40) });
    const other = await project.window.connect({ name: 'other' });
    const names = ['alpha', 'beta'];
    for (let round = 0; round < 5; round++) {
      const results = await Promise.all(
        [project.agent, other].map((agent, n) =>
          agent.call('rename_symbol', {
            file: `src/${'ab'[n]}.ts`,
            symbol: names[n],
            new_name: `${'ab'[n]}${round}`,
          }),
        ),
      );
      assert.ok(results.some(({ isError }) => !isError));
      results.forEach(({ isError }, n) => isError || (names[n] = `${'ab'[n]}${round}`));
      assert.deepEqual(onDisk(), sources(40, names[0], names[1]));
    }
  });

  it('is taken back at the next start if the extension host is killed, and everyone is told', async () => {
    await project.open(editor, { 'tsconfig.json': TSCONFIG, ...sources(500) });
    const { folder, window } = project;
    const call = project.agent.call('rename_symbol', rename).catch(() => undefined);
    const written = () =>
      Object.values<string>(onDisk()).filter((text) => text.includes('first')).length;
    // A draft is the first sign of writing. The host is then held still until it is killed.
    await new Promise<void>((resolve) => {
      let events = 0;
      const watcher = fs.watch(project.path('src'), () => {
        if (++events !== 30) return;
        process.kill(window.pid, 'SIGSTOP');
        watcher.close();
        resolve();
      });
    });
    await window.kill();
    await project.agent.close();
    await call;
    assert.ok(written() > 0 && written() < 501, `${written()} files were written`);

    await project.openFolder(editor, folder);
    await until('the warning', () => project.window.notification('was interrupted').isVisible());
    await project.window.screenshot('ide-interrupted-edit');
    assert.deepEqual(onDisk(), sources(500));
    assert.match(
      await project.diagnose('src/a.ts'),
      /^No diagnostics\n\[An agent's edit of 501 files was interrupted/,
    );
  });
});
