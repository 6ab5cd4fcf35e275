import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { ensureSystemPackages, npmPackage } from '../../../scripts/lib/programs';
import { slow } from '../../rig/slow';
import { root, until, writeFiles } from '../../rig/support';
import { valuesOf } from './tracing';

const FILES = {
  'cart/.npmrc': 'update-notifier=false\noffline=true\n',
  'cart/package.json': '{ "type": "module", "scripts": { "test": "node --test node.test.js" } }',
  'cart/price.js': `export function price(count) {
  const total = count * 3;
  return total;
}
export const twice = (n) => n * 2;
export class Cart {}
const rate = 7;
globalThis.rate = rate;
`,
  'cart/node.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { price } from './price.js';
test('price', function adds() {
  assert.equal(price(Number(process.env.COUNT ?? 2)), 7);
});
`,
  'cart/mocha.spec.js': `import { price } from './price.js';
it('has a price', () => void price(4));
it('is left out', () => void price(5));
`,
  'cart/typed.ts': `interface Item {
  count: number;
}
export function cost(item: Item): number {
  const total: number = item.count * 3;
  return total;
}
const rate: number = 7;
console.log(rate);
`,
  'cart/a.test.ts': `import { expect, test } from 'vitest';
import { cost } from './typed';
test('cost', () => {
  expect(cost({ count: 2 })).toBe(7);
});
`,
  'cart/price.py': `import os
def price(count):
    total = count * 3
    return total
class Cart: pass
rate = 7
print(rate)
`,
  'cart/test_price.py': `from price import price
def test_price():
    assert price(2) == 7
`,
};

export function commands(bench) {
  const { text, error, breakAt, control } = bench;
  const trace = (command, ...at) => text('trace', { command, at, timeout_ms: 100_000 });
  before(() => writeFiles(bench.folder, FILES));

  it("traces node --test, with each hit's caller and none of the module's functions", async () => {
    const at = ['cart/price.js:3', 'cart/price.js:8'];
    const result = await trace('cd cart && COUNT=5 node --test node.test.js 2>&1', ...at);
    assert.match(
      result,
      /^Hit 1 at cart\/price\.js:8 .*\n8 \| .*\n {2}rate = 7\nHit 2 at cart\/price\.js:3 in price, called from cart\/node\.test\.js:5 in .*adds\n/,
    );
    assert.deepEqual(valuesOf(result, 'total'), ['15']);
    assert.match(result, /15 == 7[^]*\[exit code: 1\]$/);
  });

  it('says what it cannot run', async () => {
    const refusal = (command) => error('trace', { command });
    assert.match(await refusal('node sum.js | head'), /without a shell/);
    assert.match(await refusal('node --test *.js'), /cannot take "\*\.js"/);
    assert.match(await refusal('no-such-program a'), /not on the editor's PATH/);
    assert.match(await refusal('cd gone && node a.js'), /gone does not exist/);
    assert.match(await refusal('git status'), /No debugger follows git/);
    assert.match(await error('start', { command: 'node sum.js', file: 'sum.js' }), /exactly one/);
  });

  slow(() => {
    it('traces npx vitest in TypeScript', async function () {
      this.timeout(300_000);
      const modules = path.dirname(npmPackage('vitest', '3.2.4').folder);
      fs.symlinkSync(modules, `${bench.folder}/cart/node_modules`);
      const at = ['cart/typed.ts:6', 'cart/typed.ts:9'];
      const result = await trace('cd cart && npx --no vitest run a.test.ts', ...at);
      assert.match(
        result,
        /^Hit 1 at cart\/typed\.ts:9 .*\n9 \| .*\n {2}rate = 7\nHit 2 at cart\/typed\.ts:6 in .*cost, called from cart\/a\.test\.ts:4 /,
      );
      assert.deepEqual(valuesOf(result, 'total'), ['6']);
      assert.doesNotMatch(result, /ƒ|__vi/);
      assert.match(result, /expected 6 to be 7[^]*\[exit code: 1\]$/);
    });

    it('stops in mocha and under npm test, and restarts', async () => {
      await breakAt('cart/price.js', 3);
      const mocha = `'${root}/node_modules/.bin/mocha' --no-config -t 0 cart/mocha.spec.js`;
      const start = (command) => text('start', { command, timeout_ms: 100_000 });
      const stop = /^Stopped \(breakpoint\) at cart\/price\.js:3 [^]* total = 12$/m;
      assert.match(await start(`${mocha} -f "has a"`), stop);
      assert.match(await control('restart'), stop);
      assert.match(await control('continue'), /1 passing[^]*\[exit code: 0\]$/);
      assert.match(await start('cd cart && npm test'), /^Stopped [^]* total = 6$/m);
    });

    it('traces pytest and python', async function () {
      this.timeout(300_000);
      ensureSystemPackages({
        'python3-pytest': () => fs.existsSync('/usr/lib/python3/dist-packages/pytest'),
      });
      const result = await trace('pytest -q cart/test_price.py', 'cart/price.py:4');
      assert.match(
        result,
        /^Hit 1 at cart\/price\.py:4 in price, called from cart\/test_price\.py:3 in test_price\n/,
      );
      assert.match(result, /assert 6 == 7[^]*\[exit code: 1\]$/);
      assert.match(
        await trace('/usr/bin/python3 -B cart/price.py', 'cart/price.py:7'),
        /^Hit 1 at cart\/price\.py:7 in <module>\n7 \| print\(rate\)\n {2}rate = 7\nOutput:/,
      );
    });

    it('is judged by the command rules', async () => {
      const rules = { 'node sum.js': 'allow', 'npm test': 'deny' };
      const { window } = bench;
      await window.configure({
        'vscode-mcp.approvalMode': 'ask',
        'vscode-mcp.commandRules': rules,
      });
      try {
        assert.match(await trace('node sum.js'), /sum is NaN/);
        assert.match(await error('start', { command: 'cd cart && npm test' }), /npm test/);
        const refused = error('trace', { command: 'node early.js' });
        const request = window.page.getByText(/node early\.js/).first();
        await until('the request', () => request.isVisible());
        await window.screenshot('debug-command-approval');
        await window.answer('node early.js', 'Deny');
        assert.match(await refused, /denied|declined/i);
      } finally {
        await window.configure({
          'vscode-mcp.approvalMode': 'auto',
          'vscode-mcp.commandRules': {},
        });
      }
    });
  });
}
