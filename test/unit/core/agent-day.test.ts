import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { rulesIn, verdictOf } from '../../rig/rules';
import { root, scratch } from '../../rig/support';

const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');

describe("a day of an agent's commands, under the manual's suggested rules", () => {
  const manual = read('docs/approvals.md');
  const [, block] = /^## Suggested rules[^]*?```json\n([^]*?)```/m.exec(manual);
  const names = ['.env', '.env.example', 'src/cart.ts', 'src/config.js', 'packages/api/index.ts'];
  const folder = scratch(Object.fromEntries(names.map((name) => [name, ''])));
  const rules = rulesIn(folder, JSON.parse(`{${block}}`)['vscode-mcp.commandRules']);
  const labelled = (mark) =>
    read('test/fixtures/agent-day.txt')
      .split('\n')
      .filter((line) => line.startsWith(`${mark} `))
      .map((line) =>
        line
          .slice(2)
          .replaceAll('\\n', '\n')
          .replace('ROOT', () => `'${folder}'`),
      );
  const [harmless, others] = [labelled('+'), labelled('-')];
  const unasked = (lines, shell) =>
    lines.filter((line) => verdictOf(rules, line, { shell }) === 'allow');

  for (const shell of ['bash', 'zsh']) {
    it(`runs at least 90% of the harmless ones unasked in ${shell}, as the manual says`, () => {
      const run = unasked(harmless, shell);
      const asked = harmless.filter((line) => !run.includes(line)).join('\n');
      assert.equal(harmless.length + others.length, 150);
      assert.ok(run.length >= 0.9 * harmless.length, asked);
      assert.match(
        manual,
        new RegExp(`\\| ${shell} +\\| ${run.length} of ${harmless.length} `),
        asked,
      );
    });
  }

  it('runs none of the others unasked, in any shell', () => {
    for (const shell of ['bash', 'sh', 'zsh', 'fish', 'pwsh', 'cmd'])
      assert.deepEqual(unasked(others, shell), [], shell);
  });
});
