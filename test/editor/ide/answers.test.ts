import assert from 'node:assert/strict';
import { slow } from '../../rig/slow';
import { Project, startEditor, TSCONFIG } from './project';

const FILES = {
  'tsconfig.json': TSCONFIG,
  'src/cart.ts': `import { price } from './price';
// Sums up the discount.
export class Cart<T extends { id: string }> {
  private items: T[] = [];
  total(
    rate: number, // per item
    round = false,
  ): { sum: number } {
    const amounts = this.items.map((item) => {
      const size = item.id.length;
      return price(size) * rate;
    });
    return { sum: round ? Math.round(amounts.length) : 0 };
  }
}
export const empty = async (cart: Cart<never>): Promise<void> => {
  const note = 'discount';
  void [cart, note];
};
export const options = { depth: 1, load() {} };
`,
  'src/price.ts': 'export function price(count: number): number {\n  return count * 3;\n}\n',
  'src/all.ts': "export * from './price';\n",
  'src/twin-a.ts': 'export const twin = 1;\n',
  'src/twin-b.ts': 'export const twin = 2;\n',
  'py/base.py': `class Store:
    def save(self, key: str = "a:b") -> None:
        local = key
        print(local)
`,
  'py/stores.py': `from base import Store

class Disk(Store):
    def save(self, key=""): ...

class Cached(Disk):
    def save(self, key=""): ...

class Plain(Store):
    pass

class Many(list[Store]):
    first: Store
    def save(self): ...
`,
  'py/remote.py': `import base

class Remote(
    base.Store,
):
    def save(self, key=""): ...

class Mirror(Remote):
    def save(self, key=""): ...

def lonely(): ...
`,
  'lib/invoice.rb': '# def invoice_note\nclass Invoice\n  def invoice_total\n    1\n  end\nend\n',
  'lib/use.rb': 'puts Invoice.new.invoice_total\n',
};

/** A name behind two re-exports, used in every way. */
const shop = (name) => ({
  'src/shop/fee.ts': `export function ${name}(): number {\n  return 1;\n}\n`,
  'src/shop/inner.ts': `import { ${name} } from './fee';\nexport { ${name} };\n`,
  'src/shop/index.ts': `export { ${name} } from './inner';\nexport { ${name} as charge } from './fee';\n`,
  'src/shop/use.ts': `import { charge, ${name} } from '.';\nexport const a = ${name}() + charge();\n`,
  'src/shop/whole.ts': `import * as shop from '.';\nexport const b = shop.${name}();\n`,
  'outside/shop.ts': `import { ${name} } from '../src/shop';\n${name}();\n`,
});

describe('answers of the language tools', () => {
  const project = new Project();
  let editor;
  before(async () => {
    editor = await startEditor();
    await project.open(editor, FILES);
  });
  after(() => editor?.stop());
  const onDisk = (files) =>
    Object.fromEntries(Object.keys(files).map((file) => [file, project.read(file)]));

  it('renames through re-exports, and says where the old name remains', async () => {
    project.write({ ...shop('levy'), 'README.md': '# Shop\nCall `levy()`.\n', '.env': 'levy' });
    const use = { file: 'src/shop/use.ts', symbol: 'levy', line: 2 };
    const lines = await project.lines('rename_symbol', { ...use, new_name: 'toll' });
    assert.equal(lines[0], 'Renamed levy to toll in 6 files, and saved:');
    assert.deepEqual(lines.slice(7), ['["levy" remains in README.md:2]']);
    assert.deepEqual(onDisk(shop('toll')), shop('toll'));
    await project.text('rename_symbol', { symbol: 'toll', new_name: 'duty' });
    assert.deepEqual(onDisk(shop('duty')), shop('duty'));
  });

  slow(() => {
    it('renames an alias and what is behind it, and keeps the keys of objects', async () => {
      const files = (tax, vat) => ({
        'src/tax/def.ts': `export default function ${tax}() {}\n`,
        'src/tax/index.ts': `export { default as ${vat} } from './def';\n`,
        'src/tax/use.ts': `import { ${vat} } from '.';\n${vat}();\n`,
        'src/tax/whole.ts': `import * as all from '.';\nall.${vat}();\n`,
      });
      project.write(files('tax', 'tax'));
      const use = { file: 'src/tax/use.ts', line: 2, column: 1 };
      await project.text('rename_symbol', { ...use, new_name: 'vat' });
      assert.deepEqual(onDisk(files('', '')), files('tax', 'vat'));

      project.write({
        'src/tax/use.ts': "import { vat } from '.';\nexport const o = { vat };\no.vat();\n",
      });
      await project.text('rename_symbol', {
        file: 'src/tax/index.ts',
        symbol: 'vat',
        new_name: 'gst',
      });
      assert.equal(
        project.read('src/tax/use.ts'),
        "import { gst } from '.';\nexport const o = { vat: gst };\no.vat();\n",
      );
    });

    it('takes no cast for an alias', async () => {
      const files = (name) => ({
        'src/cast/def.ts': `export type ${name} = 1;\n`,
        'src/cast/index.ts': `export type { ${name} } from './def';\n`,
        'src/cast/use.ts': `import type { ${name} } from '.';\nexport const a = [1, NaN as ${name}];\n`,
      });
      project.write(files('Coin'));
      const use = { file: 'src/cast/use.ts', symbol: 'Coin', line: 2 };
      await project.text('rename_symbol', { ...use, new_name: 'Note' });
      assert.deepEqual(onDisk(files('')), files('Note'));
    });

    it("renames only the import of a library's name, and only its own file for a local", async () => {
      project.write({
        'node_modules/dep/index.d.ts': 'export declare function pad(): void;\n',
        'src/padded.ts': "import { pad } from 'dep';\npad();\n",
      });
      const pad = { file: 'src/padded.ts', line: 2, column: 1, new_name: 'fill' };
      assert.match(await project.text('rename_symbol', pad), /only its import has the new name/);
      assert.equal(project.read(pad.file), "import { pad as fill } from 'dep';\nfill();\n");

      project.write({ 'src/local.ts': 'export function f(rate: number) {\n  return rate;\n}\n' });
      const local = { file: 'src/local.ts', symbol: 'rate', new_name: 'speed' };
      assert.doesNotMatch(await project.text('rename_symbol', local), /remains/);
    });

    it("refuses a rename that breaks another language's file, and only that", async () => {
      const script = (text) => `<script>\n  ${text}\n</script>\n`;
      project.write({
        'src/ui/sum.ts': 'export const subtotal = 1;\n',
        'src/ui/index.ts': "export * from './sum';\n",
        'src/ui/other.ts': 'export const subtotal = 2;\n',
        'src/ui/Other.vue': script("import { subtotal } from './other';"),
        'src/ui/Sum.svelte': script("import {\n subtotal } from '.';"),
      });
      const rename = { file: 'src/ui/sum.ts', symbol: 'subtotal', new_name: 'net' };
      assert.match(
        await project.error('rename_symbol', rename),
        /^Nothing was changed.*\n.*breaks src\/ui\/Sum\.svelte, of another language.*allow_incomplete/,
      );
      assert.match(project.read(rename.file), /subtotal/);
      const forced = await project.text('rename_symbol', { ...rename, allow_incomplete: true });
      assert.match(forced, /^Renamed [^]*\[incomplete: the rename breaks src\/ui\/Sum\.svelte/);
      assert.match(forced, /also occurs in src\/ui\/Other\.vue/);

      project.write({
        'py/rates.py': 'def rebate(): ...\n',
        'py/look.ipynb': JSON.stringify(
          { cells: [{ source: ['from rates import rebate\n'] }] },
          null,
          1,
        ),
      });
      assert.match(
        await project.error('rename_symbol', { symbol: 'rebate', new_name: 'refund' }),
        /breaks py\/look\.ipynb/,
      );
    });

    it('updates component files for a move, or names them, and finds the old path', async () => {
      const script = (...paths) =>
        `<script>\n${paths.map((it, n) => `  import a${n} from '${it}';\n`).join('')}</script>\n<p>It's</p>\n`;
      project.write({
        'src/web/money.ts': 'export default 1;\n',
        'src/web/look.css': '',
        'src/web/A.svelte': script('./money', './look.css'),
        'src/web/B.vue': script('./money.js', './A.svelte'),
        'src/web/C.astro': "---\nimport money from '../web/money.ts';\n---\n",
        'src/web/D.svelte': script('$lib/web/money'),
        'src/web/main.ts':
          "import A from './A.svelte';\nexport const t = \"import './A.svelte'\";\n",
        'build.json': '{ "entry": "src/web/money.ts" }\n',
      });
      const moved = await project.text('move_file', {
        from: 'src/web/money.ts',
        to: 'src/cash.ts',
      });
      assert.equal(project.read('src/web/A.svelte'), script('../cash', './look.css'));
      assert.equal(project.read('src/web/B.vue'), script('../cash.js', './A.svelte'));
      assert.match(project.read('src/web/C.astro'), /'\.\.\/cash\.ts'/);
      assert.match(moved, /no language server updated src\/web\/D\.svelte, which/);
      assert.match(moved, /\[the old path remains in build\.json:1, src\/web\/D\.svelte:2\]/);

      const component = { from: 'src/web/A.svelte', to: 'src/web/parts/Z.svelte' };
      assert.doesNotMatch(await project.text('move_file', component), /incomplete/);
      assert.equal(project.read(component.to), script('../../cash', '../look.css'));
      assert.equal(project.read('src/web/B.vue'), script('../cash.js', './parts/Z.svelte'));
      assert.equal(
        project.read('src/web/main.ts'),
        "import A from './parts/Z.svelte';\nexport const t = \"import './A.svelte'\";\n",
      );
    });

    it('finds implementations under pyright, and says none only where it can tell', async () => {
      const find = (symbol) => project.lines('get_definition', { symbol, kind: 'implementation' });
      const places = async (symbol) => (await find(symbol)).map((line) => line.split(' ')[0]);
      assert.deepEqual(await places('Store.save'), [
        ...['py/remote.py:6:9', 'py/remote.py:9:9', 'py/stores.py:4:9', 'py/stores.py:7:9'],
        '[found',
      ]);
      assert.equal((await find('Store'))[0], 'py/remote.py:3:7 class Remote( [lines 3-6]');
      assert.equal((await find('Store')).length, 6);
      assert.deepEqual(await find('lonely'), [
        '[not analysed: the python language server gives no implementation. Try get_references]',
      ]);
      project.write({ 'src/unmet.ts': 'export interface Unmet {\n  go(): void;\n}\n' });
      assert.deepEqual(await find('Unmet.go'), ['No implementation at src/unmet.ts:2:3']);
      const brace = { file: 'src/unmet.ts', line: 4, column: 1 };
      for (const tool of [
        'get_hover_info',
        'get_references',
        'get_call_hierarchy',
        'get_definition',
      ])
        assert.match(await project.text(tool, brace), /^No [\w ]+ at src\/unmet\.ts:4:1$/);
      assert.match(await project.text('get_definition', { ...brace, kind: 'type' }), /^No type/);
    });

    it('takes no symbol from a string or a comment', async () => {
      const error = (args) => project.error('get_references', args);
      const refusal = /only in a string or a comment, at src\/(all\.ts:1:18|cart\.ts:2:16)\./;
      assert.match(await error({ file: 'src/all.ts', symbol: 'price' }), refusal);
      assert.match(await error({ file: 'src/cart.ts', symbol: 'discount' }), refusal);
      assert.match(
        await project.text('get_definition', { file: 'src/cart.ts', symbol: 'price', line: 1 }),
        /^src\/price\.ts:1:17 /,
      );
    });

    it('needs no file for a name that is declared once', async () => {
      assert.match(
        await project.text('get_references', { symbol: 'price' }),
        /^src\/cart\.ts:11:14 /m,
      );
      assert.match(await project.text('get_hover_info', { symbol: 'Cart.total' }), /rate: number/);
      assert.match(
        await project.text('get_call_hierarchy', { symbol: 'price' }),
        /^src\/cart\.ts:11/,
      );
      const error = (args) => project.error('get_references', args);
      assert.match(
        await error({ symbol: 'twin' }),
        /ambiguous.*\nsrc\/twin-a\.ts:1:14 .*\nsrc\/twin-b\.ts:1:14 [^\n]*$/,
      );
      assert.match(await error({ symbol: 'amounts' }), /No declaration of "amounts".*give file/);
      assert.match(await error({ symbol: 'price', line: 1 }), /Give file with a position/);
      assert.match(await error({}), /Give file with a position/);
    });

    it('outlines with signatures, and with locals only on request', async () => {
      const outline = (file, all) => project.lines('get_document_symbols', { file, all });
      assert.deepEqual(await outline('src/cart.ts'), [
        'class Cart 3-15 <T extends { id: string }>',
        '  property items 4-4 : T[]',
        '  method total 5-14 (rate: number, round = false): { sum: number }',
        'variable empty 16-19 (cart: Cart<never>): Promise<void>',
        'variable options 20-20',
        '  method load 20-20 ()',
      ]);
      assert.match((await outline('src/cart.ts', true)).join('\n'), /^ {8}variable size 10-10$/m);
      assert.deepEqual(await outline('py/base.py'), [
        'class Store 1-4',
        '  method save 2-4 (self, key: str = "a:b") -> None',
      ]);
    });

    it("gives a definition's lines", async () => {
      assert.equal(
        await project.text('get_definition', { file: 'src/cart.ts', symbol: 'price' }),
        'src/price.ts:1:17 export function price(count: number): number { [lines 1-3]',
      );
      assert.equal(
        await project.text('get_definition', { file: 'py/stores.py', symbol: 'Store' }),
        'py/base.py:1:7 class Store: [lines 1-4]',
      );
    });

    it('folds the calls into libraries', async () => {
      const calls = (symbol) =>
        project.lines('get_call_hierarchy', { symbol, direction: 'outgoing' });
      assert.deepEqual(await calls('Cart.total'), [
        'src/price.ts:1:17 function price, called on line 11',
        '[calls into libraries: map, round]',
      ]);
      assert.deepEqual(await calls('Store.save'), ['[calls into libraries: print]']);
    });

    it('leaves snippets and chat out of the code actions', async () => {
      const at = { file: 'src/price.ts', line: 2 };
      await project.text('get_hover_info', { symbol: 'price' });
      const offered = await project.window.run(async (vscode, file) => {
        const action = (title, kind, command) => ({ title, kind, command: { command, title } });
        const { QuickFix } = vscode.CodeActionKind;
        vscode.languages.registerCodeActionsProvider('typescript', {
          provideCodeActions: () => [
            action('Fix in chat', QuickFix.append('copilot'), 'noop'),
            action('Explain in chat', QuickFix, 'inlineChat.start'),
          ],
        });
        const lines = new vscode.Selection(1, 2, 1, 19);
        const command = 'vscode.executeCodeActionProvider';
        const all = await vscode.commands.executeCommand(command, vscode.Uri.file(file), lines);
        return all.map(({ title }) => title).join('\n');
      }, project.path(at.file));
      assert.match(offered, /Explain in chat/);
      assert.match(offered, /For Loop/);
      const listed = await project.text('code_actions', at);
      assert.doesNotMatch(listed, /chat|For Loop|More|surround/i);
      assert.match(listed, /^Extract to function/m);
      assert.match(
        await project.error('code_actions', { ...at, apply: 'Fix in chat' }),
        /No code action is titled/,
      );
    });

    it('searches the text for symbols where no server answers', async () => {
      const lines = await project.lines('search_symbols', { query: 'invoice' });
      assert.deepEqual(lines.slice(0, -1), [
        'lib/invoice.rb:2:7 class Invoice',
        'lib/invoice.rb:3:7 def invoice_total',
      ]);
      assert.match(lines.at(-1), /^\[incomplete: no ruby language server answers, so .* text/);
    });
  });
});
