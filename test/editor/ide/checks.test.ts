import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import * as programs from '../../../scripts/lib/programs';
import { slow } from '../../rig/slow';
import { scratch, until } from '../../rig/support';
import { commitAll, git, Project, startEditor, TSCONFIG } from './project';
import { nativeTypeScript, svelte, vue } from './servers/extensions';

const numbered = (count, make) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => make(n)));
const price = (parameters = '', body = 'return 1;') =>
  `export function price(${parameters}) {\n  ${body}\n}\n`;
/** Problems by their place alone, and every other line as it is. */
const places = (text) => text.split('\n').map((line) => line.replace(/:\d+ error .*/, ''));
const found = (count) =>
  `VS Code found ${count} new problem${count > 1 ? 's' : ''} after this edit:`;

const FILES = {
  '.gitignore': 'node_modules\nbuild\n',
  'tsconfig.json': TSCONFIG.replace('"strict"', '"paths":{"@shop":["./src/price.ts"]},"strict"'),
  'src/price.ts': price(),
  'src/cart.ts': "import { price } from '@shop';\nexport const total = () => price();\n",
  'src/bill.ts': "import { total } from './cart';\ntotal().toFixed();\nconst old: 1 = 2;\n",
  'src/other/shop.ts': 'export {};\n',
  'src/doc.ts': "/**\n * import { price } from './price';\n */\nexport const doc: 1 = 2;\n",
  'py/lib.py': 'def size():\n    return 1\n',
  'py/mid.py': 'from lib import size\n\ndef twice():\n    return size()\n',
  'py/app.py': 'from mid import twice\n\nn: int = twice()\nold: int = "a"\n',
  'clean.toy': 'def a\nend\n',
};

class Hooked extends Project {
  editor;

  cli(args, options = {}) {
    return this.editor.doors.cli(args, { cwd: this.folder, ...options });
  }

  async hook(event, tool_input, { session = 'one', ms = 50_000 } = {}) {
    const given = { hook_event_name: event, session_id: session, cwd: this.folder, tool_input };
    const env = { VSMCP_HOOK_TIMEOUT_MS: `${ms}` };
    const { stdout } = await this.cli(['hook', 'claude'], { input: JSON.stringify(given), env });
    return stdout && JSON.parse(stdout).hookSpecificOutput.additionalContext;
  }

  /** What the model reads after it has written a file, or deleted it. */
  async edit(file_path, text, options = {}) {
    await this.hook('UserPromptSubmit', undefined, options);
    assert.equal(await this.hook('PreToolUse', { file_path }, options), '');
    if (text === undefined) fs.rmSync(this.path(file_path));
    else this.write({ [file_path]: text });
    return this.hook('PostToolUse', { file_path }, options);
  }

  async reset() {
    await this.clear();
    git(this.folder, 'reset', '--hard', 'start');
    git(this.folder, 'clean', '-ffdx');
  }
}

describe('what a change breaks', () => {
  const project = new Hooked();
  const ask = async (input) => places(await project.text('get_diagnostics', input));
  before(async () => {
    project.editor = await startEditor({ extensions: ['ide', 'changes'] });
    const folder = scratch(FILES);
    commitAll(folder);
    git(folder, 'tag', 'start');
    await project.openFolder(project.editor, folder);
    await project.untilWatched();
  });
  afterEach(() => project.reset());
  after(() => project.editor?.stop());

  it('is found through an alias, and never through an import in a comment', async () => {
    project.write({ 'src/price.ts': price('n: number') });
    assert.deepEqual(await ask({ file: 'src/price.ts', affected: true }), [
      'src/bill.ts:3',
      'src/cart.ts:2',
      '[checked 1 file and 2 dependents]',
    ]);
  });

  it('is told where a type is only inferred, without the old errors there', async () => {
    const told = await project.edit('src/price.ts', price('', "return '1';"));
    assert.deepEqual(places(told), [found(1), 'src/bill.ts:2']);
    assert.equal(await project.edit('src/price.ts', price()), '');
    assert.deepEqual(places(await project.edit('src/price.ts', undefined)), [
      found(1),
      'src/cart.ts:1',
    ]);
  });

  it('is told in Python too, also after it was mended behind our back', async () => {
    for (let round = 0; round < 2; round++) {
      const told = await project.edit('py/lib.py', 'def size():\n    return "1"\n');
      assert.deepEqual(places(told), [found(1), 'py/app.py:3']);
      project.write({ 'py/lib.py': FILES['py/lib.py'] });
    }
  });

  slow(() => {
    it('is told apart from old Python errors with the same name, in files never checked', async () => {
      const lib = (parameters) => `def area(${parameters}):\n    return 1\n`;
      project.write({
        'py/shape.py': lib(''),
        'py/room.py': 'import shape\n\nold: str = len([shape.area])\nshape.area()\n',
        'py/hall.py': 'from shape import area\n\narea()\n',
      });
      // The server has now cached its verdict, and has read shape.py from the disk.
      assert.equal(await project.diagnose('py/hall.py'), 'No diagnostics');
      const told = await project.edit('py/shape.py', lib('side'));
      assert.deepEqual(places(told), [found(2), 'py/hall.py:3', 'py/room.py:4']);
      assert.deepEqual(await ask({ file: 'py/hall.py' }), ['py/hall.py:3']);
      assert.deepEqual((await project.view()).tabs, []);
    });
  });

  it('is nothing for a comment, which reaches no other file', async () => {
    project.write({ 'src/price.ts': `// The price.\n${price()}` });
    assert.deepEqual(await ask({ only_new: true }), [
      'No new diagnostics',
      '[git sees 1 changed file]',
      '[checked 1 file and 0 dependents]',
    ]);
  });

  it("is told beside the person's unsaved file, and among 700 old errors", async () => {
    const old = Array.from({ length: 700 }, (_, n) => `const old${n}: 1 = 2;\n`).join('');
    project.write({ 'src/cart.ts': FILES['src/cart.ts'] + old });
    await project.type('src/other/shop.ts', 'oops;\n');
    const told = await project.edit('src/price.ts', price('n: number'));
    assert.deepEqual(places(told), [found(1), 'src/cart.ts:2']);
    await project.type('src/cart.ts', '\n');
    assert.match(
      await project.diagnose('src/bill.ts'),
      /\[may be stale: .* text of src\/cart\.ts, not/,
    );
  });

  it("is not a moved file's old error", async () => {
    const command = '*** Update File: src/doc.ts\n*** Move to: src/moved.ts\n';
    await project.hook('PreToolUse', { command });
    fs.renameSync(project.path('src/doc.ts'), project.path('src/moved.ts'));
    assert.equal(await project.hook('PostToolUse', { command }), '');
  });

  it('is told after a later tool, if there was no time for it', async () => {
    const event = { session: 'hurried', directory: project.folder, timeout_ms: 1 };
    const tool = async (work = () => {}) => {
      await project.text('agent_event', { ...event, moment: 'tool_starts', timeout_ms: 50_000 });
      work();
      return project.text('agent_event', { ...event, moment: 'tool_ends' });
    };
    const first = await tool(() => project.write({ 'src/price.ts': price('n: number') }));
    assert.match(first, /\[incomplete: .*It goes on/);
    const told = await until('the late news', async () => /.* error .*/.exec(await tool())?.[0]);
    assert.deepEqual(places(told), ['src/cart.ts:2']);
    assert.equal(await tool(), '');
  });

  slow(() => {
    it('is not what the person breaks before the check comes to it', async () => {
      const event = { session: 'beside', directory: project.folder, timeout_ms: 50_000 };
      const tell = (moment, more = {}) =>
        project.text('agent_event', { ...event, moment, ...more });
      await project.edit('py/lib.py', 'def size():\n    return "1"\n');
      await project.edit('py/lib.py', FILES['py/lib.py']);
      // While they type, nothing is checked in the background.
      await project.show('clean.toy');
      await project.window.page.keyboard.press('ArrowDown');
      await tell('tool_starts');
      project.write({ 'py/lib.py': `${FILES['py/lib.py']}\ndef other():\n    pass\n` });
      assert.equal(await tell('tool_ends'), '');
      project.write({
        'py/mid.py': 'from lib import size\n\ndef twice():\n    return str(size())\n',
      });
      assert.equal(await tell('turn_ends'), '');
      assert.match(await project.diagnose('py/app.py'), /^py\/app\.py:3/);
    });
  });

  it('is found though a build has written 1,500 files since', async () => {
    assert.equal(await project.diagnose('src/cart.ts'), 'No diagnostics');
    project.write({ 'src/extra.ts': 'export const n = 1;\n' });
    project.write({ 'src/user.ts': "import { n } from './extra';\nexport const m: number = n;\n" });
    assert.equal(await project.diagnose('src/user.ts'), 'No diagnostics');
    project.write({ 'src/extra.ts': "export const n = '1';\n" });
    project.write(numbered(1500, (n) => [`build/${n}.o`, '']));
    assert.deepEqual(await ask({ file: 'src/user.ts' }), ['src/user.ts:2']);
  });

  it('is found in a folder, since a revision, and without what was there before', async () => {
    assert.deepEqual(await ask({ file: 'src/other' }), ['No diagnostics', '[checked 1 file]']);
    project.write({ 'src/price.ts': price('n: number') });
    git(project.folder, 'commit', '--no-gpg-sign', '-am', 'Break');
    const clean = await project.cli(['check']);
    assert.deepEqual([clean.code, places(clean.stdout)[0]], [0, 'Nothing was checked.']);
    assert.deepEqual((await ask({ since: 'start' })).slice(0, 2), [
      'src/bill.ts:3',
      'src/cart.ts:2',
    ]);
    const { code, stdout } = await project.cli(['check', 'src', '--since', 'start', '--new']);
    assert.deepEqual(
      [code, ...places(stdout).slice(0, 2)],
      [1, 'src/cart.ts:2', '[git sees 1 changed file]'],
    );
    for (const since of ['nowhere', '--all'])
      assert.match(await project.error('get_diagnostics', { since }), /git knows no revision/);
  });

  it('is found in a submodule', async () => {
    const library = scratch({ 'lib.ts': 'export const n: number = 1;\n' });
    commitAll(library);
    git(project.folder, '-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'src/sub');
    git(project.folder, 'commit', '--no-gpg-sign', '-m', 'Add');
    project.write({ 'src/sub/lib.ts': "export const n: number = '1';\n" });
    for (const flags of [[], ['--new']]) {
      const { code, stdout } = await project.cli(['check', ...flags]);
      assert.deepEqual([code, places(stdout)[0]], [1, 'src/sub/lib.ts:1']);
    }
  });

  it("comes with both versions, where the editor's TypeScript is not the project's", async () => {
    project.write({ 'node_modules/typescript/package.json': '{ "version": "4.9.5" }' });
    assert.match(
      await project.diagnose('src/doc.ts'),
      /\n\[.*TypeScript \d+\.\d+\.\d+, .* has 4\.9\.5/,
    );
    assert.equal(await project.diagnose('src/price.ts'), 'No diagnostics');
  });

  it('is never a bare nothing from a server with no adapter', async () => {
    assert.match(
      await project.diagnose('clean.toy'),
      /^No diagnostics\n\[may be stale: the toy server/,
    );
    assert.match(
      await project.edit('clean.toy', 'def b\nend\n'),
      /^\[may be stale: the toy server/,
    );
  });

  it('names a component that nothing analyses, and updates its import in a move', async () => {
    project.write({ 'src/Page.astro': "---\nimport { price } from './price';\n---\n{price()}\n" });
    assert.match(
      await project.edit('src/price.ts', price('n?: 1')),
      /^\[not analysed: src\/Page\.astro/,
    );
    const move = { from: 'src/price.ts', to: 'src/cost.ts', dry_run: true };
    assert.match(await project.text('move_file', move), /^src\/Page\.astro: 1 edit on line 2$/m);
  });

  it("tells each agent once that Python's types are not checked", async () => {
    project.write({ 'pyproject.toml': '[tool.pyright]\ntypeCheckingMode = "off"\n' });
    const marker = /\[not analysed: .*typeCheckingMode in pyproject\.toml is "off"/;
    const edit = (n, session) =>
      project.edit('py/lib.py', `def size():\n    return ${n}\n`, { session });
    assert.match(await edit(2, 'first'), marker);
    assert.equal(await edit(3, 'first'), '');
    assert.match(await edit(4, 'second'), marker);
    assert.match(await project.diagnose('py/lib.py'), marker);
    assert.equal(await project.diagnose('py/lib.py'), 'No diagnostics');
  });
});

slow(() => {
  describe('what a change breaks, to the native TypeScript server under its final name', () => {
    let editor;
    after(() => editor?.stop());

    it('is found', async () => {
      const extension = nativeTypeScript();
      const manifest = path.join(extension, 'package.json');
      const renamed = {
        ...JSON.parse(fs.readFileSync(manifest, 'utf8')),
        name: 'vscode-typescript',
      };
      fs.writeFileSync(manifest, JSON.stringify(renamed));
      const settings = {
        'js/ts.experimental.useTsgo': true,
        'typescript.experimental.useTsgo': true,
      };
      editor = await startEditor({
        fixtures: [extension],
        settings,
      });
      const project = await new Project().open(editor, { ...FILES, 'package.json': '{}' });
      // Older editors keep their own server running, and both report.
      const told = new Set(places(await project.diagnose('src/doc.ts')));
      assert.deepEqual([...told], ['src/doc.ts:4']);
    });
  });

  describe('what a change breaks in components', () => {
    let editor;
    before(async () => {
      editor = await startEditor({ extensions: ['ide', 'changes'], fixtures: [svelte(), vue()] });
    });
    after(() => editor?.stop());

    for (const [name, tools, setup] of [
      ['svelte', programs.svelteTools, ''],
      ['vue', programs.vueTools, ' setup'],
    ] as const) {
      it(`is found in ${name}`, async () => {
        const file = `src/Page.${name}`;
        const folder = scratch({
          '.gitignore': 'node_modules\n',
          'tsconfig.json': TSCONFIG.replace('["src"]', `["src/**/*.ts", "src/**/*.${name}"]`),
          'src/price.ts': price(),
          [file]: `<script${setup} lang="ts">\n  import { price } from './price';\n  price();\n</script>\n`,
          // Only Vue's server can tell that this error was there before.
          ...(name === 'vue' && {
            'src/Old.vue': `<script setup lang="ts">\nimport { price } from './price';\nconst old: string = [price].length;\n</script>\n`,
          }),
        });
        fs.symlinkSync(tools().modules, path.join(folder, 'node_modules'));
        const project = Object.assign(new Hooked(), { editor });
        await project.openFolder(editor, folder);
        for (let round = 0; round < 3; round++) {
          const told = places(await project.edit('src/price.ts', price('n: number')));
          assert.deepEqual(
            told.filter((it) => !it.includes('checks with')),
            [found(1), `${file}:3`],
          );
          assert.equal(await project.edit('src/price.ts', price()), '');
          assert.equal(await project.diagnose(file), 'No diagnostics');
        }
        project.write({ 'src/price.ts': price('n: string') });
        assert.equal(places(await project.diagnose(file))[0], `${file}:3`);
        const moved = await project.text('move_file', { from: 'src/price.ts', to: 'src/cost.ts' });
        assert.ok(moved.includes(file), moved);
        await project.window.kill();
      });
    }
  });
});
