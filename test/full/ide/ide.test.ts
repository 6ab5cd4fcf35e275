import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { inBatches } from '../../../providers/ide/src/batches';
import { Project, startEditor, wrongAnswers } from '../../editor/ide/project';
import { FAULT_FILES, FAULTS, FILES } from '../../editor/ide/samples';
import { root } from '../../rig/support';

describe('language tools, at length', function () {
  this.timeout(280_000);
  let editor;
  let project;
  before(async () => {
    editor = await startEditor();
  });
  afterEach(() => project.window?.close());
  after(() => editor?.stop());

  async function open(files) {
    project = new Project();
    await project.open(editor, files);
  }

  async function assertAlwaysRight(names, rounds) {
    for (const name of names) {
      assert.deepEqual(await wrongAnswers(project, { ...FAULTS[name], rounds }), [], name);
    }
  }

  it("is right after each of 50 writes, with the editor's own servers", async () => {
    await open({ ...FILES, ...FAULT_FILES });
    await assertAlwaysRight(['TypeScript', 'a TypeScript import', 'JavaScript', 'JSON', 'CSS'], 50);
  });

  for (const push of [false, true]) {
    it(`is right after each of 50 writes, when pyright ${push ? 'publishes' : 'is asked'}`, async () => {
      const settings = JSON.stringify({ 'testPyright.push': push });
      await open({ ...FILES, ...FAULT_FILES, '.vscode/settings.json': settings });
      await project.text('rename_symbol', {
        file: 'py/lib.py',
        symbol: 'double',
        new_name: 'twice',
      });
      assert.match(project.read('py/app.py'), /import twice[^]*twice\(2\)/);
      await assertAlwaysRight(['Python', 'a Python import'], 50);
    });
  }

  it('is complete on a first search, and after the server restarts', async () => {
    await open(FILES);
    assert.match(await project.text('search_symbols', { query: 'greet' }), /^js\/lib\.js:1:17 /);
    const references = () =>
      project.lines('get_references', { file: 'src/main.ts', symbol: 'square' });
    assert.equal((await references()).length, 8);
    await project.text('run_command', { command: 'typescript.restartTsServer' });
    assert.equal((await references()).length, 8);
  });

  it('agrees with the disk after each new nested folder', async () => {
    await open(FILES);
    for (let round = 0; round < 10; round++) {
      const [user, library] = [`src/user${round}.ts`, `new${round}/deep/lib`];
      project.write({ [user]: `export { a } from './${library}';\n` });
      assert.match(await project.diagnose(user), /Cannot find module/);
      project.write({ [`src/${library}.ts`]: 'export const a = 1;\n' });
      assert.equal(await project.diagnose(user), 'No diagnostics');
    }
  });

  it("agrees with the compiler's own API on this repository", async () => {
    await open(ownSources());
    fs.symlinkSync(path.join(root, 'node_modules'), project.path('node_modules'));
    // A change that breaks many files, so that there is something to agree on.
    const errors = 'core/kit/src/errors.ts';
    project.write({
      [errors]: project.read(errors).replace('messageOf(error: unknown)', 'messageOf(error: Date)'),
    });
    const { service, files } = compilerOf(project.folder);
    const print = (file, offset) => {
      const source = service.getProgram().getSourceFile(file);
      const { line, character } = source.getLineAndCharacterOfPosition(offset);
      const column = [...source.text.slice(offset - character, offset)].length + 1;
      return `${path.relative(project.folder, file)}:${line + 1}:${column}`;
    };

    for (const [file, symbol] of [
      [errors, 'messageOf'],
      ['core/api/index.d.ts', 'Disposable'],
    ]) {
      const offset = new RegExp(`(?<=(function|interface) )${symbol}`).exec(
        project.read(file),
      ).index;
      const references = service.getReferencesAtPosition(project.path(file), offset);
      const expected = new Set(references.map((each) => print(each.fileName, each.textSpan.start)));
      const lines = await project.lines('get_references', { file, symbol });
      assert.ok(expected.size > 20);
      assert.deepEqual(lines.map((line) => line.split(' ')[0]).sort(), [...expected].sort());
    }

    const expected = files
      .flatMap((file) => [
        ...service.getSyntacticDiagnostics(file),
        ...service.getSemanticDiagnostics(file),
      ])
      .map(({ file, start, code }) => `${print(file.fileName, start)} ${code}`);
    const actual = (await inBatches<string, string>(files, 10, (file) => project.diagnose(file)))
      .filter((answer) => answer !== 'No diagnostics')
      .flatMap((answer) => answer.replace(/ error .* \(ts (\d+)\)$/gm, ' $1').split('\n'));
    assert.ok(expected.length > 10);
    assert.deepEqual(actual.sort(), expected.sort());
  });
});

/** A copy of the product's sources, whose own packages resolve within the copy. */
function ownSources() {
  const config = JSON.parse(fs.readFileSync(path.join(root, 'tsconfig.json'), 'utf8'));
  const files = ts.parseJsonConfigFileContent(config, ts.sys, root).fileNames;
  config.compilerOptions.paths = {
    ...config.compilerOptions.paths,
    '@vscode-mcp/api': ['./core/api/index.d.ts'],
    ...Object.fromEntries(
      Object.entries<string>(require('../../../core/package.json').exports).map(([name, file]) => [
        path.posix.join('@vscode-mcp/core', name),
        [`./${path.posix.join('core', file)}`],
      ]),
    ),
  };
  return {
    ...Object.fromEntries(files.map((file) => [path.relative(root, file), fs.readFileSync(file)])),
    'tsconfig.json': JSON.stringify(config),
  };
}

function compilerOf(folder) {
  const config = JSON.parse(fs.readFileSync(path.join(folder, 'tsconfig.json'), 'utf8'));
  const { options, fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, folder);
  const service = ts.createLanguageService({
    ...ts.sys,
    useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
    getCurrentDirectory: () => folder,
    getCompilationSettings: () => options,
    getScriptFileNames: () => fileNames,
    getScriptVersion: () => '1',
    getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(ts.sys.readFile(file)),
    getDefaultLibFileName: ts.getDefaultLibFilePath,
  });
  return { service, files: fileNames };
}
