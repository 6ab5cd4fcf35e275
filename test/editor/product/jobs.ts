import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { freePort } from '../../rig/support';

export const PROJECT = {
  'total.js': `function total(prices) {
  let sum = 0;
  for (let i = 1; i < prices.length; i++) {
    sum += prices[i];
  }
  return sum;
}
module.exports = { total };
`,
  'total.test.js': `require('node:assert').equal(require('./total').total([5, 7]), 12);\nconsole.log('passed');\n`,
  'tsconfig.json': '{ "compilerOptions": { "strict": true }, "include": ["src"] }',
  'src/price.ts': 'export function fmt(cents: number): string {\n  return `$${cents / 100}`;\n}\n',
  'src/cart.ts': "import { fmt } from './price';\n\nexport const label = fmt(250);\n",
  'server.js': `const server = require('node:http').createServer((_, response) => response.end('pong'));
setTimeout(() => server.listen(process.argv[2], '127.0.0.1', () => console.log('Ready')), 300);
`,
};

export default function (rig) {
  async function call(tool, input = {}) {
    const { code, stdout, stderr } = await rig.editor.doors.cli(
      ['call', tool, JSON.stringify(input)],
      { cwd: rig.window.folder },
    );
    assert.equal(code, 0, stderr);
    return stdout;
  }

  it('mends a failing test with the debugger', async () => {
    assert.match(
      await call('execute', { command: 'node total.test.js' }),
      /7 == 12[^]*\[exit code: 1\]/,
    );
    await call('debug_breakpoints', { action: 'add', file: 'total.js', line: 4 });
    const stop = await call('debug_start', { file: 'total.test.js' });
    assert.match(stop, /total\.js:4[^]*\bi = 1/);
    assert.match(await call('debug_control', { action: 'evaluate', expression: 'prices[0]' }), /5/);
    await call('debug_stop', { clear_breakpoints: true });

    await call('execute', {
      command: 'cat > total.js',
      stdin: PROJECT['total.js'].replace('i = 1', 'i = 0'),
    });
    assert.equal(
      await call('execute', { command: 'node total.test.js' }),
      'passed\n[exit code: 0]\n',
    );
  });

  it('renames across files and checks the diagnostics', async () => {
    const renamed = await call('rename_symbol', {
      file: 'src/price.ts',
      symbol: 'fmt',
      new_name: 'formatPrice',
    });
    assert.ok(renamed.includes('src/price.ts') && renamed.includes('src/cart.ts'), renamed);
    assert.match(
      fs.readFileSync(path.join(rig.window.folder, 'src/cart.ts'), 'utf8'),
      /= formatPrice\(250\)/,
    );
    assert.match(await call('get_diagnostics', { file: 'src/cart.ts' }), /^No diagnostics/);

    await call('execute', { command: 'cat >> src/cart.ts', stdin: 'fmt(1);\n' });
    assert.match(
      await call('get_diagnostics', { file: 'src/cart.ts' }),
      /src\/cart.ts:4:1 error.*Cannot find name 'fmt'/,
    );
  });

  it('starts a development server, waits until it is ready, queries it and stops it', async () => {
    const port = await freePort();
    const query = {
      command: `node -e "fetch('http://127.0.0.1:${port}').then((r) => r.text()).then(console.log)"`,
    };
    await call('terminal_create', { name_prefix: 'dev' });
    await call('terminal_run', {
      terminal_name: 'dev',
      command: `node server.js ${port}`,
      wait: false,
    });
    assert.match(
      await call('terminal_wait', { terminal_name: 'dev', until: 'Ready' }),
      /\[STILL RUNNING/,
    );
    assert.equal(await call('execute', query), 'pong\n[exit code: 0]\n');

    await call('terminal_send_text', { terminal_name: 'dev', text: '\\x03' });
    assert.match(await call('terminal_wait', { terminal_name: 'dev' }), /\[exit code: 130\]/);
    assert.match(await call('execute', query), /ECONNREFUSED/);
    await call('terminal_close', { terminal_name: 'dev' });
  });
}
