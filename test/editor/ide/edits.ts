import assert from 'node:assert/strict';
import fs from 'node:fs';

export function editTests(project) {
  const user = (name) => `import { ${name} } from './def';\r\nexport const v = ['é', ${name}];\r\n`;
  const savedForms = (name) => ({
    'src/rename/def.ts': Buffer.from(`export const ${name} = 1;  \n// mixed\r\n`),
    'src/rename/bom.ts': Buffer.from(`\ufeff${user(name)}`),
    'src/rename/utf16.ts': Buffer.from(`\ufeff${user(name)}`, 'utf16le'),
    'src/rename/latin1.ts': Buffer.from(user(name), 'latin1'),
  });
  const onDisk = () =>
    Object.fromEntries(Object.keys(savedForms('')).map((file) => [file, project.bytes(file)]));
  const rename = { file: 'src/rename/def.ts', symbol: 'first', new_name: 'second' };

  it('renames in every file, and changes no other byte', async () => {
    project.write(savedForms('first'));
    await project.show('notes.txt');
    const view = await project.view();
    const files = [
      'src/rename/bom.ts: 2 edits on line 1, 2',
      'src/rename/def.ts: 1 edit on line 1',
      'src/rename/latin1.ts: 2 edits on line 1, 2',
      'src/rename/utf16.ts: 2 edits on line 1, 2',
    ];
    assert.deepEqual(
      (await project.lines('rename_symbol', { ...rename, dry_run: true })).slice(1),
      files,
    );
    assert.deepEqual(onDisk(), savedForms('first'));
    await project.withSettings(
      { 'editor.formatOnSave': true, 'files.trimTrailingWhitespace': true },
      async () => {
        assert.deepEqual(await project.lines('rename_symbol', rename), [
          'Renamed first to second in 4 files, and saved:',
          ...files,
        ]);
      },
    );
    assert.deepEqual(onDisk(), savedForms('second'));
    assert.deepEqual(await project.view(), view);
    assert.equal(await project.diagnose('src/rename/utf16.ts'), 'No diagnostics');
  });

  it('renames nothing if one file has unsaved edits, is read-only, or the name is bad', async () => {
    project.write(savedForms('first'));
    assert.match(
      await project.error('rename_symbol', { ...rename, new_name: 'a b' }),
      /not a valid name/,
    );
    fs.chmodSync(project.path('src/rename/utf16.ts'), 0o444);
    assert.match(
      await project.error('rename_symbol', rename),
      /src\/rename\/utf16\.ts: it is read-only/,
    );
    fs.chmodSync(project.path('src/rename/utf16.ts'), 0o644);
    await project.type('src/rename/bom.ts', '// mine\n');
    assert.match(
      await project.error('rename_symbol', rename),
      /unsaved edits in src\/rename\/bom\.ts/,
    );
    for (const tool of ['format_document', 'organize_imports', 'fix_all']) {
      assert.match(
        await project.error(tool, { file: 'src/rename/bom.ts' }),
        /unsaved edits in src\/rename\/bom\.ts/,
      );
    }
    assert.deepEqual(onDisk(), savedForms('first'));
  });

  it('says why something cannot be renamed', async () => {
    const keyword = { file: 'src/shapes.ts', line: 1, column: 6, new_name: 'x' };
    assert.match(
      await project.error('rename_symbol', keyword),
      /^Cannot rename at src\/shapes\.ts:1:6: You cannot rename/,
    );
  });

  it('renames with pyright', async () => {
    await project.text('rename_symbol', { file: 'py/app.py', symbol: 'double', new_name: 'twice' });
    assert.match(project.read('py/lib.py'), /^def twice\(/);
    assert.equal(project.read('py/app.py'), 'from lib import twice\n\nfour: int = twice(2)\n');
  });

  it('lists and applies a quick fix in a file that was never open', async () => {
    project.write({ 'src/fix.ts': 'export const four = square(2);\n' });
    const position = { file: 'src/fix.ts', symbol: 'square' };
    const apply = 'Add import from "./shapes"';
    assert.ok((await project.text('code_actions', position)).includes(`${apply} [quickfix`));
    assert.match(
      await project.error('code_actions', { ...position, apply: 'Add' }),
      /These are:\n[^]*Add import/,
    );
    assert.match(
      await project.text('code_actions', { ...position, apply }),
      /saved:\nsrc\/fix\.ts: 1 edit/,
    );
    assert.match(project.read('src/fix.ts'), /^import { square } from ".\/shapes";\n/);
    assert.deepEqual((await project.view()).tabs, []);
  });

  it('applies a refactoring that must be resolved, and that creates a file', async () => {
    project.write({ 'src/move.ts': 'export function moved() {}\nmoved();\n' });
    if (await project.isOldest()) {
      // Its TypeScript extension does not offer the move here.
      const apply = 'Convert named export to default export';
      await project.text('code_actions', { file: 'src/move.ts', line: 1, apply });
      return assert.match(project.read('src/move.ts'), /export default function moved/);
    }
    const answer = await project.text('code_actions', {
      file: 'src/move.ts',
      line: 1,
      apply: 'Move to a new file',
    });
    assert.match(answer, /src\/moved\.ts: created/);
    assert.match(project.read('src/moved.ts'), /export function moved/);
    assert.equal(await project.diagnose('src/move.ts'), 'No diagnostics');
  });

  it('applies an action that is a command', async () => {
    const file = 'sample.toy';
    assert.equal(await project.diagnose(file), 'sample.toy:3:5 warning Unfinished (toy no-todo)');
    const answer = await project.text('code_actions', { file, line: 3, apply: 'Finish' });
    assert.equal(answer, 'Applied "Finish", and saved:\nsample.toy: edited');
    assert.match(project.read(file), /DONE/);
    assert.match(await project.diagnose(file), /^No diagnostics\n\[may be stale: the toy server/);
  });

  it('applies an action that edits a file, renames it, and renames its folder', async () => {
    project.write({ 'open/task.toy': 'TODO\n', 'open/other.txt': 'other' });
    await project.text('code_actions', {
      file: 'open/task.toy',
      line: 1,
      apply: 'Finish and move',
    });
    assert.deepEqual(fs.readdirSync(project.path('finished')), ['done.toy', 'other.txt']);
    assert.equal(project.read('finished/done.toy'), 'DONE\n');
    assert.ok(!fs.existsSync(project.path('open')));
  });

  it('organizes imports, and fixes all, from the text just written', async () => {
    const file = 'src/tidy.ts';
    project.write({
      [file]: "import { square, Square, Shape } from './shapes';\r\nnew Square(square(1));\r\n",
    });
    await Promise.all(
      ['organize_imports', 'format_document'].map((tool) => project.text(tool, { file })),
    );
    assert.equal(
      project.read(file),
      "import { square, Square } from './shapes';\r\nnew Square(square(1));\r\n",
    );
    assert.equal(
      await project.text('organize_imports', { file }),
      'Nothing to change in src/tidy.ts.',
    );

    project.write({ [file]: 'export function wait() {\n  await 1;\n}\n' });
    assert.match(await project.text('fix_all', { file }), /^Saved:\nsrc\/tidy\.ts/);
    assert.match(project.read(file), /export async function wait/);
    assert.equal(await project.text('fix_all', { file }), 'Nothing to change in src/tidy.ts.');
    assert.match(
      await project.error('organize_imports', { file: 'notes.txt' }),
      /no plaintext extension/,
    );
  });

  it('saves all, except over a newer file', async () => {
    assert.equal(await project.text('save_all'), 'Nothing to save');
    project.write({ 'one.txt': 'one\n', 'two.txt': 'two\n' });
    await project.type('one.txt', '1 ');
    await project.type('two.txt', '2 ');
    project.write({ 'two.txt': 'TWO\n' });
    assert.match(
      await project.error('save_all'),
      /^Saved 1 file:\none\.txt\nNot saved: two\.txt changed on disk/,
    );
    assert.deepEqual([project.read('one.txt'), project.read('two.txt')], ['1 one\n', 'TWO\n']);
  });

  it('counts listing and dry runs as reading', async () => {
    project.write(savedForms('first'));
    await project.withSettings({ 'vscode-mcp.approvalMode': 'read-only' }, async () => {
      await project.text('rename_symbol', { ...rename, dry_run: true });
      await project.text('code_actions', { file: 'src/shapes.ts', line: 12 });
      await project.text('find_in_files', { query: 'first' });
      assert.match(await project.error('rename_symbol', rename), /read-only/);
      assert.match(
        await project.error('code_actions', { file: 'src/shapes.ts', line: 12, apply: 'x' }),
        /read-only/,
      );
    });
  });

  it('asks before an edit reaches a protected file', async () => {
    const guarded = "import { shared } from '../src/shared';\nshared;\n";
    project.write({ 'src/shared.ts': 'export const shared = 1;\n', '.vscode/tool.ts': guarded });
    await project.window.run((vscode, _arg, { context, state }) => {
      const api = vscode.extensions.getExtension('vscode-mcp.host').exports.getAPI(1);
      state.guard = api.registerProvider(context.extension, {
        id: 'guard',
        label: 'Guard',
        provideTools: () => [],
      });
      state.guard.protect(['.vscode/tool.ts']);
    });
    const refusal = project.error('rename_symbol', {
      file: 'src/shared.ts',
      symbol: 'shared',
      new_name: 'common',
    });
    await project.window.answer('rename_symbol', 'Deny');
    await refusal;
    await project.window.run((_vscode, _arg, { state }) => state.guard.dispose());
    assert.deepEqual(
      [project.read('src/shared.ts'), project.read('.vscode/tool.ts')],
      ['export const shared = 1;\n', guarded],
    );
  });

  // Last, because a known linter makes every later check of TypeScript wait for it.
  it("adds a linter's problems to TypeScript's", async () => {
    project.write({ 'src/linted.ts': 'export const a: string = 1; // TODO\n' });
    assert.deepEqual(await project.lines('get_diagnostics', { file: 'src/linted.ts' }), [
      "src/linted.ts:1:14 error Type 'number' is not assignable to type 'string'. (ts 2322)",
      'src/linted.ts:1:32 warning Unfinished (toy no-todo)',
    ]);
    project.write({ 'src/linted.ts': 'export {};\n' });
    assert.equal(await project.diagnose('src/linted.ts'), 'No diagnostics');
  });
}
