// Real Claude Code takes a turn, and the person reviews it. docs/review.png is the dark picture.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { TSCONFIG } from '../../editor/ide/project';
import { AGENTS, playTurn, STOP } from '../clients/agents';
import { connectedClients } from '../clients/connected-clients';

const FILES = {
  'tsconfig.json': TSCONFIG,
  'README.md': '# Shop\n\nPrices are in cents.\n',
  'src/price.ts':
    'export function price(cents: number, count: number) {\n  return cents * count;\n}\n',
  'src/cart.ts':
    "import { price } from './price';\n\nexport function total(items: number[]) {\n  const each = items.map((it) => price(it, 1));\n  return each.reduce((a, b) => a + b, 0);\n}\n",
  'src/invoice.ts': "import { price } from './price';\n\nexport const fee = price(250, 1);\n",
  'src/flat-rate.ts': 'export const FLAT_RATE = 0.2;\n',
};

describe('a turn of real Claude Code', function () {
  this.timeout(300_000);
  const clients = connectedClients({ files: FILES });

  it('is reviewed with its five files and the error that it left, and undone', async () => {
    const { shell, edit } = AGENTS.claude;
    const file = (name) => path.join(clients.window.folder, name);
    const tax = 'export const TAX = { de: 0.19, fr: 0.2 };\nexport type Land = keyof typeof TAX;';
    const script = [
      ...shell(`echo '${tax}' > src/tax.ts && rm src/flat-rate.ts`),
      ...edit(
        file('src/price.ts'),
        FILES['src/price.ts'].split('\n}')[0],
        "import { TAX, type Land } from './tax';\n\nexport function price(cents: number, count: number, land: Land) {\n  return Math.round(cents * count * (1 + TAX[land]));",
      ),
      ...edit(file('src/cart.ts'), 'price(it, 1)', "price(it, 1, 'de')"),
      ...shell("sed -i 's/in cents/in cents, with tax/' README.md"),
      STOP,
    ];
    await playTurn(clients, 'claude', script, { prompt: 'Add tax by country' });
    const [turn] = await clients.turns();
    assert.deepEqual(
      [turn.prompt, turn.files],
      [
        'Add tax by country',
        ['README.md', 'src/cart.ts', 'src/flat-rate.ts', 'src/price.ts', 'src/tax.ts'],
      ],
    );

    const rows = await clients.window.inside(async (window) => {
      const { page } = window;
      await window.configure({ 'diffEditor.renderSideBySide': false });
      await window.command('vscode-mcp.changes.focus');
      await page.locator('.statusbar-item', { hasText: '1 turn to review' }).click();
      await page.locator('.multiDiffEntry', { hasText: 'Math.round' }).waitFor();
      const view = page.locator('.pane', {
        has: page.locator('.pane-header', { hasText: 'Changes' }),
      });
      for (const shade of ['Light', 'Dark']) {
        await window.useTheme(shade);
        await view.locator('.monaco-list-row', { hasText: 'Add tax' }).hover();
        await window.screenshot(`review-${shade.toLowerCase()}`);
      }
      return view.locator('.monaco-list-row').allInnerTexts();
    });
    assert.match(
      rows.join('|'),
      /Add tax by country\s*5 files, 1 error.*cart\.ts\s*\+1 −1.*invoice\.ts:3/s,
    );

    await clients.run('cli', ['undo']);
    for (const [name, text] of Object.entries(FILES))
      assert.equal(fs.readFileSync(file(name), 'utf8'), text);
    assert.ok(!fs.existsSync(file('src/tax.ts')));
  });
});
