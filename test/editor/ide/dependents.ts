import assert from 'node:assert/strict';
import fs from 'node:fs';
import { Project, TSCONFIG } from './project';

const CHAIN = {
  'tsconfig.json': TSCONFIG,
  'src/core/size.ts': 'export const size = 1;\n',
  'src/core/index.ts': "export { size as width } from './size';\n",
  'src/app.ts': "import { width } from './core';\nexport const half: number = width;\n",
  'src/unrelated.ts': 'export const wrong: string = 1;\n',
  'tools/run.ts': "import { size } from '../src/core/size';\nexport const all = size;\n",
  'py/lib.py': 'size = 1\n',
  'py/app.py': 'from lib import size\n\nprint(size)\n',
  'notes.txt': 'Some notes.\n',
};

export function dependentTests(editor) {
  const project = new Project();
  const places = async (args) =>
    (await project.lines('get_diagnostics', args)).map((line) => line.replace(/ error .*/, ''));
  before(() => project.open(editor(), CHAIN));
  after(() => project.window?.kill());

  it('moves a folder and updates its importers, cold and outside the project', async () => {
    const move = { from: 'src/core', to: 'src/deep/heart' };
    const files = [
      'src/app.ts: 1 edit on line 1',
      'src/deep/heart: renamed from src/core',
      'tools/run.ts: 1 edit on line 1',
    ];
    assert.deepEqual(await project.lines('move_file', { ...move, dry_run: true }), [
      'Would change:',
      ...files,
    ]);
    assert.equal(project.read('src/app.ts'), CHAIN['src/app.ts']);
    assert.deepEqual(await project.lines('move_file', move), ['Moved, and saved:', ...files]);
    assert.match(project.read('tools/run.ts'), /'\.\.\/src\/deep\/heart\/size'/);
    assert.equal(await project.diagnose('src/app.ts'), 'No diagnostics');
    await project.text('move_file', { from: move.to, to: move.from });
    assert.equal(project.read('src/app.ts'), CHAIN['src/app.ts']);
  });

  it('moves a file with its own imports and its tab', async () => {
    await project.show('src/app.ts');
    await project.text('move_file', { from: 'src/app.ts', to: 'src/ui/main.ts' });
    assert.match(project.read('src/ui/main.ts'), /from '\.\.\/core'/);
    assert.deepEqual(
      (await project.view()).tabs.map(({ label }) => label),
      ['main.ts'],
    );
    await project.clear();
    fs.rmSync(project.path('src/ui'), { recursive: true });
    project.write({ 'src/app.ts': CHAIN['src/app.ts'] });
  });

  it('names the importers that no server updates, and refuses a bad move', async () => {
    assert.match(
      await project.text('move_file', { from: 'py/lib.py', to: 'py/base.py', dry_run: true }),
      /\n\[incomplete: no language server updated py\/app\.py/,
    );
    for (const [from, to, reason] of [
      ['src/app.ts', 'src/unrelated.ts', /exists already/],
      ['src/none.ts', 'src/some.ts', /does not exist/],
      ['src', 'src/inner', /inside what is moved/],
    ]) {
      assert.match(await project.error('move_file', { from, to }), reason);
    }
  });

  it('finds what a change or a deletion breaks through other files, and no older error', async () => {
    const file = 'src/core/size.ts';
    project.write({ [file]: "export const size = 'wide';\n" });
    assert.deepEqual(await places({ file, affected: true }), [
      'src/app.ts:2:14',
      '[checked 1 file and 3 dependents]',
    ]);
    fs.rmSync(project.path(file));
    assert.deepEqual((await places({ file, affected: true })).slice(0, 3), [
      'src/core/index.ts:1:31',
      'tools/run.ts:1:22',
      `[${file} does not exist]`,
    ]);
    project.write({ [file]: CHAIN[file] });
    assert.match(
      await project.error('get_diagnostics', { file: 'src/none.ts', affected: true }),
      /does not exist/,
    );
  });

  it('checks the whole project, with progress, and says what it left', async () => {
    const progress = [];
    const onprogress = (event) => progress.push(event);
    const answer = await project.agent.text('get_diagnostics', { project: true }, { onprogress });
    assert.deepEqual(answer.replace(/ error .*/, '').split('\n'), [
      'src/unrelated.ts:1:14',
      '[no extension analyses .txt files]',
      '[checked 8 files]',
    ]);
    assert.equal(progress.at(-1).total, 8);
    assert.match(
      await project.text('get_diagnostics', { files: ['py/app.py', 'py/lib.py'], timeout_ms: 1 }),
      /^\[not analysed: py\/app\.py, py\/lib\.py: there was no time/,
    );
  });
}
