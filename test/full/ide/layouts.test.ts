import assert from 'node:assert/strict';
import fs from 'node:fs';
import { commitAll, git, Project, startEditor, TSCONFIG } from '../../editor/ide/project';

const numbered = (count, make) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => make(n)).flat());
const library = (name) => `export function ${name}() {}\n`;
const user = (name, from) => `import { ${name} } from '${from}';\n${name}();\n`;

describe('language tools, in projects of every layout', function () {
  this.timeout(280_000);
  let editor;
  let project;
  before(async () => {
    editor = await startEditor({ fixtures: [] });
  });
  afterEach(() => project.window?.close());
  after(() => editor?.stop());

  const open = (files) => (project = new Project()).open(editor, files);
  const rename = (file, rest = {}) => ({ file, symbol: 'first', new_name: 'second', ...rest });

  it('renames in a package that knows another by its built types', async () => {
    await open({
      '.gitignore': 'node_modules\ndist\n',
      'a/package.json': '{ "name": "a", "types": "dist/index.d.ts" }',
      'a/tsconfig.json': TSCONFIG,
      'a/src/index.ts': library('first'),
      'a/dist/index.d.ts': 'export declare function first(): void;\n',
      'b/package.json': '{ "name": "b" }',
      'b/tsconfig.json': TSCONFIG,
      'b/src/index.ts': user('first', 'a'),
      'node_modules/.keep': '',
    });
    fs.symlinkSync('../a', project.path('node_modules/a'));
    const answer = await project.text('rename_symbol', rename('a/src/index.ts'));
    assert.match(answer, /in 2 files[^]*other packages use a\/dist\/index\.d\.ts: build it again/);
    assert.equal(project.read('b/src/index.ts'), user('second', 'a'));
  });

  it('renames across 60 packages, and leaves the namesake in each', async () => {
    await open({
      'base/tsconfig.json': TSCONFIG,
      'base/src/index.ts': library('first'),
      ...numbered(60, (n) => [
        [`p${n}/tsconfig.json`, TSCONFIG],
        [`p${n}/src/use.ts`, user('first', '../../base/src')],
        [`p${n}/src/own.ts`, library('first')],
      ]),
    });
    const answer = await project.text('rename_symbol', rename('base/src/index.ts'));
    assert.match(
      answer,
      /^Renamed first to second in 61 files[^[]*\["first" remains in p0\/src\/own\.ts:1, [^[]* and 40 more files\]$/,
    );
    assert.equal(project.read('p59/src/own.ts'), library('first'));
  });

  it('renames in 100 files that are in no project', async () => {
    await open({
      'lib.js': library('first'),
      ...numbered(100, (n) => [[`use${n}.js`, user('first', './lib.js')]]),
    });
    assert.match(await project.text('rename_symbol', rename('lib.js')), /in 101 files[^[]*$/);
  });

  it('renames in an importer that was just written where nothing watches', async () => {
    await open({
      'tsconfig.json': TSCONFIG,
      '.vscode/settings.json': '{ "files.watcherExclude": { "**/unwatched/**": true } }',
      'src/lib.ts': library('first'),
      'src/unwatched/__pycache__/old.ts': 'export {};\n',
    });
    assert.equal(await project.diagnose('src/lib.ts'), 'No diagnostics');
    const importers = { 'old.ts': '../../lib', 'new.ts': '../../lib' };
    for (const [file, from] of Object.entries(importers)) {
      project.write({ [`src/unwatched/__pycache__/${file}`]: user('first', from) });
    }
    assert.match(await project.text('rename_symbol', rename('src/lib.ts')), /in 3 files[^[]*$/);
  });

  it('refuses a rename with a use that leads nowhere, unless told to go on', async () => {
    await open({
      'tsconfig.json': TSCONFIG,
      'src/lib.ts': library('first'),
      'loose/use.ts': user('first', '@/lib'),
    });
    const refusal = await project.error('rename_symbol', rename('src/lib.ts'));
    assert.match(refusal, /^Nothing was changed.*\n\[incomplete: .*loose\/use\.ts:1:10/);
    const answer = await project.text(
      'rename_symbol',
      rename('src/lib.ts', { allow_incomplete: true }),
    );
    assert.match(answer, /in 1 file[^]*\[incomplete: .*loose\/use\.ts/);
  });

  it("keeps to the agent's own git worktree", async () => {
    const sources = { 'src/m.ts': library('first'), 'src/use.ts': user('first', './m') };
    await open({ 'tsconfig.json': TSCONFIG, ...sources });
    commitAll(project.folder);
    git(project.folder, 'worktree', 'add', 'trees/one');
    const agent = await project.window.connect({ directory: project.path('trees/one') });
    project.write({ 'trees/one/src/m.ts': 'export function first(a: 1) {}\n' });
    assert.match(
      await agent.text('get_diagnostics', { changed: true }),
      /^src\/use\.ts:2:1 error .*\n\[git sees 1 /,
    );
    assert.match(await project.text('get_diagnostics', { project: true }), /^No diagnostics\n/);
    assert.match(await agent.text('rename_symbol', rename('src/m.ts')), /in 2 files[^[]*$/);
    assert.equal(project.read('trees/one/src/use.ts'), user('second', './m'));
    for (const [file, text] of Object.entries(sources)) assert.equal(project.read(file), text);
  });
});
