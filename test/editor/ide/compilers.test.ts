// The languages whose servers need more than an open file to tell what the compiler would.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { hookedAgent } from '../../bench/oracle/hooked-agent';
import { slow } from '../../rig/slow';
import { scratch } from '../../rig/support';
import { commitAll, Project, startEditor } from './project';
import { clangd, gopls, rustAnalyzer } from './servers/extensions';

const MANIFEST = '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n';

function inWindow(fixture, files) {
  const project = new Project();
  let editor;
  before(async () => {
    editor = await startEditor({ extensions: ['ide', 'changes'], fixtures: [fixture()] });
    const folder = scratch(files);
    commitAll(folder);
    await project.openFolder(editor, folder);
    await project.untilWatched();
  });
  afterEach(() => project.write(files));
  after(() => editor?.stop());
  const errors = (file, more = {}) =>
    project.text('get_diagnostics', { file, severity: 'error', ...more });
  /** The places and markers that an agent's hooks tell it in a turn of one edit. */
  const edit = async (file, text) => {
    const { told } = await (await hookedAgent(editor, project.folder))(file, text);
    return [...new Set(told.match(/^\S+:\d+(?=:\d+ error)|^\[.*new or old/gm))];
  };
  return { project, errors, edit };
}

slow(() => {
  describe('problems in Rust', () => {
    const price = (body) => `pub fn label(name: String) -> String {\n    ${body}\n}\n`;
    const { project, errors } = inWindow(rustAnalyzer, {
      'Cargo.toml': MANIFEST,
      '.gitignore': 'target\n',
      'src/lib.rs': 'pub mod cart;\npub mod price;\npub mod tag;\n',
      'src/price.rs': price('name'),
      'src/tag.rs': 'pub use crate::price::label as tag;\n',
      'src/cart.rs': 'pub fn size() -> usize {\n    crate::tag::tag(String::new()).len()\n}\n',
    });

    it('finds a use after move that was written on disk, and then its mending', async () => {
      assert.equal(await errors('src/price.rs'), 'No diagnostics');
      project.write({ 'src/price.rs': price('drop(name); name') });
      assert.match(
        await errors('src/price.rs'),
        /^src\/price\.rs:2:17 error use of moved value[^\n]*$/,
      );
      project.write({ 'src/price.rs': price('name') });
      assert.equal(await errors('src/price.rs'), 'No diagnostics');
    });

    it('finds the break in a file that never names what changed', async () => {
      project.write({ 'src/price.rs': 'pub fn label(_: String) {}\n' });
      assert.match(await errors('src/price.rs', { affected: true }), /^src\/cart\.rs:2:\d+ error/);
    });

    it('gives no all-clear for a file in no crate', async () => {
      project.write({ 'src/stray.rs': 'fn stray() -> u8 { "" }\n' });
      assert.match(
        await errors('src/stray.rs'),
        /^\[not analysed: src\/stray\.rs: it is in no crate/,
      );
      fs.rmSync(project.path('src/stray.rs'));
    });

    it('gives no all-clear when cargo cannot read the manifest', async () => {
      await errors('src/price.rs');
      project.write({ 'Cargo.toml': `${MANIFEST}[dependencies\n` });
      assert.match(await errors('src/price.rs'), /^\[not analysed: .*cargo check/);
    });

    it('leaves cargo alone where the person has turned it off, and says so', async () => {
      await project.window.configure({ 'rust-analyzer.checkOnSave': false });
      project.write({ 'src/price.rs': price('drop(name); name') });
      const answer = await errors('src/price.rs');
      await project.window.configure({ 'rust-analyzer.checkOnSave': null });
      assert.match(answer, /rust-analyzer\.checkOnSave is off/);
      assert.doesNotMatch(answer, /moved value/);
    });
  });

  describe('problems in Go', () => {
    const user = (name) =>
      `package cart\n\nimport "example.test/m/price"\n\nvar ${name} int = price.Of()\n`;
    const { project, errors, edit } = inWindow(gopls, {
      'go.mod': 'module example.test/m\n\ngo 1.22\n',
      'price/price.go': 'package price\n\nfunc Of() int { return 1 }\n',
      'cart/a.go': user('A'),
      'cart/b.go': user('B'),
      'cart/c_windows.go': user('C'),
      'tag/tag.go': 'package tag\n\nimport "errors"\n\nfunc Of() any { return errors.New("") }\n',
    });

    it('blames an edit for an import that it left unused, in a file never checked', async () => {
      const text = 'package tag\n\nimport "errors"\n\nfunc Of() any { return 1 }\n';
      assert.deepEqual(await edit('tag/tag.go', text), ['tag/tag.go:3']);
    });

    it("finds a package's breaks in files that are not open, and in another system's", async () => {
      assert.equal(
        await errors('price/price.go', { affected: true }).then((it) => it.split('\n')[0]),
        'No diagnostics',
      );
      project.write({ 'price/price.go': 'package price\n\nfunc Of() string { return "" }\n' });
      const answer = await errors('price/price.go', { affected: true });
      assert.deepEqual(
        answer.match(/^cart\S+ error/gm),
        ['a', 'b', 'c_windows'].map((it) => `cart/${it}.go:5:13 error`),
      );
    });
  });

  describe('problems in C', () => {
    const tax = (parameters) => `int tax(${parameters});\n#define TAX tax()\n`;
    const main = (header) => `#include "${header}"\nint main(void) { return price(1); }\n`;
    const { project, errors, edit } = inWindow(clangd, {
      'compile_flags.txt': '-xc\n',
      'one.h': 'int price(int x);\n',
      'two.h': 'int price(int x, int y);\n',
      'main.c': main('one.h'),
      'tax.h': tax('void'),
      'bill.c': '#include "tax.h"\nint bill(void) {\n  return TAX;\n}\nint other(void);\n',
    });

    it('blames an edit for a break behind a macro, in a file never checked', async () => {
      assert.deepEqual(await edit('tax.h', tax('int rate')), ['bill.c:3']);
    });

    it('follows a change of header, and a change in one', async () => {
      assert.equal(await errors('main.c'), 'No diagnostics');
      project.write({ 'main.c': main('two.h') });
      assert.match(await errors('main.c'), /^main\.c:2:\d+ error Too few arguments[^\n]*$/);
      project.write({ 'two.h': 'int price(int x);\n' });
      assert.equal(await errors('main.c'), 'No diagnostics');
    });
  });
});
