import assert from 'node:assert/strict';
import { startEditor } from '../../editor/ide/project';
import * as extensions from '../../editor/ide/servers/extensions';
import {
  C,
  GO,
  JAVA,
  LINTED_JAVASCRIPT,
  PYTHON,
  TYPESCRIPT,
} from '../../editor/ide/servers/projects';
import { everydayCases, hardCases, ServerCase } from '../../editor/ide/servers/table';

const NATIVE = { 'js/ts.experimental.useTsgo': true, 'typescript.experimental.useTsgo': true };

const SERVERS = [
  { name: 'gopls', install: extensions.gopls, sample: GO },
  { name: 'clangd', install: extensions.clangd, sample: C },
  { name: 'pyright', install: extensions.pyright, sample: PYTHON },
  { name: 'jdtls', install: extensions.jdtls, sample: JAVA },
  { name: 'eslint', install: extensions.eslint, sample: LINTED_JAVASCRIPT, more: lintCases },
  {
    name: 'native-preview',
    install: extensions.nativeTypeScript,
    sample: TYPESCRIPT,
    settings: NATIVE,
  },
];

for (const { name, install, sample, settings, more } of SERVERS) {
  describe(`language tools with ${name}`, function () {
    this.timeout(280_000);
    let editor;
    before(async () => {
      editor = await startEditor({ fixtures: [install()], settings });
    });
    after(() => editor?.stop());

    const server = new ServerCase(() => editor, name, sample);
    describe('every day', () => everydayCases(server));
    describe('at its worst', () => hardCases(server, { isLinter: name === 'eslint' }));
    if (more) describe('in particular', () => more(server));
  });
}

describe('language tools in a notebook', () => {
  let editor;
  before(async () => {
    // This client cannot ask for a cell's diagnostics, so the server has to publish them.
    editor = await startEditor({
      fixtures: [extensions.pyright({ disablePullDiagnostics: true })],
    });
  });
  after(() => editor?.stop());
  notebookCases(new ServerCase(() => editor, 'pyright', PYTHON));
});

function lintCases(server) {
  it('waits for a cold linter, and applies its fixes', async () => {
    const file = 'src/untidy.js';
    const project = await server.open({
      files: { [file]: 'var a = 1;\ndebugger;\nexport const b = a == 2;\n' },
    });
    const rules = async () =>
      (await project.lines('get_diagnostics', { file })).map(
        (line) => /\(eslint (.*)\)$/.exec(line)?.[1] ?? line,
      );
    assert.deepEqual(await rules(), ['no-var', 'no-debugger', 'eqeqeq']);
    await project.text('fix_all', { file });
    assert.deepEqual(await rules(), ['no-debugger', 'eqeqeq']);
  });
}

function notebookCases(server) {
  const notebook = (source) =>
    JSON.stringify({
      nbformat: 4,
      nbformat_minor: 4,
      metadata: { language_info: { name: 'python' } },
      cells: [
        { cell_type: 'markdown', metadata: {}, source: ['# Title'] },
        ...['a = 1', source].map((text) => ({
          cell_type: 'code',
          metadata: {},
          outputs: [],
          execution_count: null,
          source: [text],
        })),
      ],
    });

  it("finds a notebook's broken cell, and follows its mending", async () => {
    const project = await server.open({ files: { 'book.ipynb': notebook('b: str = a') } });
    assert.match(await project.diagnose('book.ipynb'), /^book\.ipynb cell 3:1:10 error .*\)$/);
    project.write({ 'book.ipynb': notebook('b: int = 2') });
    assert.equal(await project.diagnose('book.ipynb'), 'No diagnostics');
    assert.deepEqual((await project.view()).tabs, []);
  });
}
