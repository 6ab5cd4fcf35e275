import assert from 'node:assert/strict';
import { git, Project, startEditor, TSCONFIG } from '../../editor/ide/project';

const numbered = (count, make) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => make(n)));

describe("the language tools' limits", function () {
  this.timeout(280_000);
  const project = new Project();
  let editor;
  before(async () => {
    editor = await startEditor({ fixtures: ['toy-language'] });
    await project.open(editor, {
      'tsconfig.json': TSCONFIG,
      '.gitignore': '/*\n!/src/\n/src/*\n!/src/changed/\n',
      'a.toy': `def a\nend\n${'a\n'.repeat(5000)}`,
      'forgotten.toy': 'FORGOTTEN TODO\n',
      'next.toy': 'def n\nend\n',
      'src/all.ts': Object.keys(numbered(21, (n) => [`export { v${n} } from './m${n}';`])).join(
        '\n',
      ),
      ...numbered(21, (n) => [`src/m${n}.ts`, `export const v${n} = 1;\n`]),
    });
  });
  after(() => editor?.stop());

  it('is right after 20 files changed at once, and after 21', async () => {
    assert.equal(await project.diagnose('src/all.ts'), 'No diagnostics');
    // The larger first, since the smaller loads its files.
    for (const count of [21, 20]) {
      project.write(numbered(count, (n) => [`src/m${n}.ts`, 'export {};\n']));
      const broken = await project.diagnose('src/all.ts');
      assert.equal(broken.match(/has no exported member/g)?.length, count, broken);
      project.write(numbered(count, (n) => [`src/m${n}.ts`, `export const v${n} = 1;\n`]));
      assert.equal(await project.diagnose('src/all.ts'), 'No diagnostics');
    }
  });

  it('checks any number of changed files', async () => {
    git(project.folder, 'init');
    project.write(numbered(300, (n) => [`src/changed/c${n}.ts`, 'export const a: 1 = 2;\n']));
    const all = await project.text('get_diagnostics', { changed: true });
    assert.equal(all.match(/ error /g).length, 300);
    assert.doesNotMatch(all, /not analysed/);
  });

  it('lists 5,000 places, and counts any more', async () => {
    await project.window.run((vscode) => {
      vscode.languages.registerReferenceProvider('toy', {
        provideReferences: ({ uri }, { line }) =>
          Array.from(
            { length: 5000 + line },
            (_, at) => new vscode.Location(uri, new vscode.Position(at, 0)),
          ),
      });
    });
    const lastOf = async (line) =>
      (await project.lines('get_references', { file: 'a.toy', line, column: 1 })).at(-1);
    await project.withSettings({ 'vscode-mcp.maxOutputBytes': 1_000_000 }, async () => {
      assert.equal(await lastOf(1), 'a.toy:5000:1 a');
      assert.equal(await lastOf(2), '[incomplete: cut after 5000 of 5001 references]');
    });
  });

  it('takes no "all clear" from a build that ended as the file was opened', async () => {
    project.write({ 'built.toy': 'def b\nend\n' });
    await project.window.run((vscode) => {
      const problems = vscode.languages.createDiagnosticCollection();
      const error = new vscode.Diagnostic(new vscode.Range(0, 0, 0, 1), 'Broken');
      vscode.workspace.onDidOpenTextDocument(({ uri, languageId }) => {
        if (languageId !== 'toy' || !uri.path.endsWith('/built.toy')) return;
        problems.set(vscode.Uri.joinPath(uri, '../unloaded.toy'), [error]);
        problems.set(uri, []);
        setTimeout(() => problems.set(uri, [error]), 1500);
      });
    });
    assert.match(await project.diagnose('built.toy'), /^built.toy:1:1 error Broken/);
  });

  it('asks again about a file that the server forgot when the next was opened', async () => {
    await project.window.run(async (vscode) => {
      const [{ uri }] = vscode.workspace.workspaceFolders;
      for (const name of ['forgotten.toy', 'next.toy'])
        await vscode.workspace.openTextDocument(vscode.Uri.joinPath(uri, name));
    });
    assert.equal(
      await project.diagnose('forgotten.toy'),
      'forgotten.toy:1:11 warning Unfinished (toy no-todo)',
    );
  });

  it('takes an answer after 40 s, and waits no longer than 45', async () => {
    await project.window.run((vscode) => {
      vscode.languages.registerHoverProvider('toy', {
        provideHover: (_document, { line }) =>
          new Promise((resolve) =>
            setTimeout(resolve, [40_000, 50_000][line], new vscode.Hover('late')),
          ),
      });
    });
    const at = (line) => ({ file: 'a.toy', line, column: 1 });
    const [inTime, tooLate] = await Promise.all([
      project.text('get_hover_info', at(1)),
      project.error('get_hover_info', at(2)),
    ]);
    assert.equal(inTime, 'late');
    assert.match(tooLate, /no answer in 45 s/);
  });
});
