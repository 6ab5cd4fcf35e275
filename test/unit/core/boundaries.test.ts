import { ESLint } from 'eslint';
import assert from 'node:assert/strict';
import ts from 'typescript-eslint';
import { root } from '../../rig/support';

describe('the import boundaries', () => {
  // These files do not exist, so the compiler knows no types for them.
  const eslint = new ESLint({ cwd: root, overrideConfig: ts.configs.disableTypeChecked });
  const isRefused = async (filePath, source, rule = 'no-restricted-imports') => {
    const [{ messages }] = await eslint.lintText(`import '${source}';`, { filePath });
    return messages.some(({ ruleId }) => ruleId === rule);
  };

  it('keep the editor and providers out of the core', async () => {
    for (const source of [
      'vscode',
      '../../providers/ide/src/x',
      '@vscode-mcp/execute',
      '@vscode-mcp/editor-kit',
    ]) {
      assert.ok(await isRefused('core/src/x.ts', source), source);
    }
  });

  it('let a room of the core import only those below it', async () => {
    const rooms = ['cli', 'window', 'mesh', 'protocol', 'state'];
    for (const [at, room] of rooms.entries()) {
      for (const [other, name] of rooms.entries())
        assert.equal(await isRefused(`core/src/${room}/x.ts`, `../${name}/x`), other < at);
    }
  });

  it('allow no circle between files or folders', async () => {
    const closes = (file, source) => isRefused(`core/src/window/${file}`, source, 'own/no-circles');
    assert.ok(await closes('rules/words.ts', './arguments'));
    assert.ok(await closes('rules/x.ts', '../pipeline/elicit'));
    assert.ok(!(await closes('pipeline/x.ts', '../rules/words')));
  });

  it('leave a provider the API and the kits alone', async () => {
    const sources = [
      '@vscode-mcp/api',
      '@vscode-mcp/kit',
      '@vscode-mcp/editor-kit',
      '@vscode-mcp/core',
      '../../../core/src/x',
      '../../ide/src/x',
    ];
    const refused = await Promise.all(
      sources.map((source) => isRefused('providers/execute/src/x.ts', source)),
    );
    assert.deepEqual(refused, [false, false, false, true, true, true]);
  });
});
