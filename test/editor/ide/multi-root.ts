import assert from 'node:assert/strict';
import { prerequisite } from '../../rig/support';
import { Project } from './project';

export function multiRootTests(editor) {
  const project = new Project();
  const sources = (name) => ({
    'one/lib.js': `export function ${name}() {}\n`,
    'one/index.js': `import { ${name} } from './lib.js';\n${name}();\n`,
    'two/index.js': `import { ${name} } from '../one/lib.js';\n${name}();\n`,
  });

  before(() => {
    const workspace = JSON.stringify({
      folders: [{ path: 'one' }, { path: 'two', name: 'second' }],
    });
    return project.open(
      editor(),
      { ...sources('greet'), 'both.code-workspace': workspace },
      'both.code-workspace',
    );
  });

  after(() => project.window?.kill());

  const renamed = prerequisite(async () => {
    const answer = await project.lines('rename_symbol', {
      file: 'lib.js',
      symbol: 'greet',
      new_name: 'hail',
    });
    assert.deepEqual(
      answer.slice(1).map((line) => line.split(':')[0]),
      ['one/index.js', 'one/lib.js', 'second/index.js'],
    );
    for (const [file, text] of Object.entries(sources('hail')))
      assert.equal(project.read(file), text);
  });
  it('renames everywhere on the first call, with no project file', renamed);

  it('lists the choices for an ambiguous path', async () => {
    assert.match(
      await project.error('get_diagnostics', { file: 'index.js' }),
      /ambiguous.*one\/index\.js, second\/index\.js/,
    );
    assert.equal(await project.diagnose('second/index.js'), 'No diagnostics');
  });

  it('searches every folder, or the one named', async () => {
    await renamed();
    assert.equal((await project.lines('find_in_files', { query: 'hail()' })).length, 3);
    assert.equal(
      await project.text('find_in_files', { query: 'hail()', include: './second' }),
      'second/index.js:2:1 hail();',
    );
  });
}
