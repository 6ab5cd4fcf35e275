import assert from 'node:assert/strict';
import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import { ODD_FILE } from './samples';

export function navigationTests(project) {
  const square = { file: 'src/shapes.ts', symbol: 'square' };

  it('gives every reference on the first call, also from outside the project', async () => {
    assert.deepEqual(await project.lines('get_references', square), [
      "outside/check.ts:1:10 import { square } from '../src/shapes';",
      'outside/check.ts:2:1 square(4);',
      `${ODD_FILE}:1:10 import { square } from '../shapes';`,
      `${ODD_FILE}:2:27 export const odd = ['😀😀', square(3)];`,
      "src/main.ts:1:18 import { Square, square } from './shapes';",
      'src/main.ts:2:32 export const tile = new Square(square(2));',
      'src/shapes.ts:8:12 return square(this.side);',
      'src/shapes.ts:12:17 export function square(value: number): number {',
    ]);
  });

  it("gives every reference on pyright's first call", async () => {
    assert.deepEqual(
      await project.lines('get_references', { file: 'py/lib.py', symbol: 'double' }),
      [
        'py/app.py:1:17 from lib import double',
        'py/app.py:3:13 four: int = double(2)',
        'py/lib.py:1:5 def double(value: int) -> int:',
      ],
    );
    const use = { file: 'py/app.py', line: 3, column: 13 };
    assert.match(await project.text('get_hover_info', use), /def double\(value: int\) -> int/);
    assert.match(await project.text('get_definition', use), /^py\/lib\.py:1:5 /);
    assert.match(
      await project.text('search_symbols', { query: 'double' }),
      /^py\/lib\.py:1:5 function double/,
    );
  });

  it('counts a file that was created, changed or deleted a moment ago', async () => {
    const uses = async () =>
      (await project.text('get_references', square)).match(/^src\/late.*/gm)?.length;
    const head = "import { square } from './shapes';\n";
    project.write({ 'src/late.ts': head });
    assert.equal(await uses(), 1);
    project.write({ 'src/late.ts': `${head}square(1);\n` });
    assert.equal(await uses(), 2);
    fs.rmSync(project.path('src/late.ts'));
    assert.equal(await uses(), undefined);
  });

  it('outlines nested and flat symbols', async () => {
    assert.deepEqual(await project.lines('get_document_symbols', { file: 'src/shapes.ts' }), [
      'interface Shape 2-4',
      '  method area 3-3 (): number',
      'class Square 5-10 implements Shape',
      '  constructor constructor 6-6 (readonly side: number)',
      '  property side 6-6 : number',
      '  method area 7-9 (): number',
      'function square 12-14 (value: number): number',
    ]);
    assert.deepEqual(await project.lines('get_document_symbols', { file: 'sample.toy' }), [
      'function outer 1-6',
      '  function inner 2-4',
    ]);
    assert.match(
      await project.text('get_document_symbols', { file: 'flip.json' }),
      /^number a 1-1$/,
    );
    assert.match(await project.text('get_document_symbols', { file: 'flip.css' }), /^class a 1-1$/);
  });

  it('takes columns in characters, and files as paths or URIs', async () => {
    for (const file of [
      ODD_FILE,
      project.path(ODD_FILE),
      pathToFileURL(project.path(ODD_FILE)).href,
    ]) {
      const hover = await project.text('get_hover_info', { file, line: 2, column: 27 });
      assert.match(hover, /square\(value: number\): number[^]*Multiplies a number by itself/);
    }
  });

  it('finds definitions, types and implementations, as links and as locations', async () => {
    const place = async (args) => (await project.text('get_definition', args)).split(' ')[0];
    assert.equal(await place({ file: 'src/main.ts', symbol: 'square' }), 'src/shapes.ts:12:17');
    assert.equal(
      await place({ file: 'src/main.ts', symbol: 'tile', kind: 'type' }),
      'src/shapes.ts:5:14',
    );
    const area = { file: 'src/shapes.ts', symbol: 'Shape.area', kind: 'implementation' };
    assert.equal(await place(area), 'src/shapes.ts:7:3');
    assert.equal(await place({ file: 'sample.toy', symbol: 'inner', line: 5 }), 'sample.toy:2:7');
    assert.equal(await place({ file: 'sample.toy', symbol: 'inner' }), 'sample.toy:2:7');
  });

  it('follows calls both ways', async () => {
    const callers = await project.lines('get_call_hierarchy', square);
    assert.equal(callers.length, 4);
    assert.equal(callers[0], 'outside/check.ts:2:1 square(4);');
    assert.equal(callers[3], 'src/shapes.ts:8:12 in method area');
    const area = { file: 'src/shapes.ts', symbol: 'area', line: 8, direction: 'outgoing' };
    assert.equal(
      await project.text('get_call_hierarchy', area),
      'src/shapes.ts:12:17 function square, called on line 8',
    );
  });

  it('searches symbols, with the exact name first', async () => {
    const [first] = await project.lines('search_symbols', { query: 'Square' });
    assert.equal(first, 'src/shapes.ts:5:14 class Square');
    assert.equal(
      await project.text('search_symbols', { query: 'zzqq' }),
      'No symbols match "zzqq"',
    );
  });

  it('lists the candidates for an ambiguous name', async () => {
    const error = await project.error('get_hover_info', { file: 'src/shapes.ts', symbol: 'area' });
    assert.match(error, /ambiguous.*\nsrc\/shapes\.ts:3:3 .*\nsrc\/shapes\.ts:7:3 /);
  });

  it('refuses a position that is not there', async () => {
    const error = (args) => project.error('get_hover_info', { file: 'src/shapes.ts', ...args });
    assert.match(await error({ line: 16, column: 1 }), /Line 16 is out of range/);
    assert.match(await error({ line: 4, column: 3 }), /Column 3 is out of range/);
    assert.match(await error({ line: 4 }), /Give line and column, or symbol/);
    assert.match(await error({ symbol: 'cube' }), /does not occur/);
    assert.match(await error({ symbol: 'square', line: 2 }), /not on line 2 .* 8, 12/);
    assert.match(await error({ symbol: 'square', line: 3, column: 3 }), /is not at 3:3/);
    assert.match(await error({ file: 'src', symbol: 'a' }), /is a folder/);
  });

  it('does not pass silence off as an empty answer', async () => {
    const answer = await project.text('get_references', { file: 'notes.txt', symbol: 'notes' });
    assert.match(answer, /^\[not analysed: .*plaintext/);
  });

  it('opens a file at its lines', async () => {
    const opened = await project.text('open_file', { file: 'src/shapes.ts', line: 7, end_line: 9 });
    assert.equal(opened, 'Opened src/shapes.ts:7-9');
    await project.window.page.locator('.selected-text').first().waitFor();
    const { tabs, selection } = await project.view();
    assert.deepEqual(
      [tabs[0].label, selection.start.line, selection.end.line],
      ['shapes.ts', 6, 8],
    );
    await project.window.screenshot('ide-open-file');
    assert.match(
      await project.error('open_file', { file: 'src/shapes.ts', line: 99 }),
      /out of range/,
    );
  });
}
