// test/unit/core/command-rules-in-shells.test.ts also holds the rules against real shells.
import { shellQuote } from '@vscode-mcp/base';
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { whyNotAllowed } from '../../../core/src/window/rules/allowing';
import { lineOf } from '../../../core/src/window/rules/line-of';
import { restrictionOn } from '../../../core/src/window/rules/restricting';
import { readLine } from '../../../core/src/window/rules/shell-line';
import { suggestRules } from '../../../core/src/window/rules/suggest-rules';
import { rulesIn } from '../../rig/rules';
import { anyText, floods, soup } from '../inputs';

const TOKENS = [
  ...'\'"`\\$(){}[]#;&|<>\n!*=-a  ',
  ...['$(', '${', '$((', '<<E\n', '\nE\n', 'if ', 'then ', 'fi', '[[ ', ' ]]', '-c ', '-f ', 'a['],
  ...['ok ', 'git ', 'push ', 'sh ', 'eval ', 'env ', 'sudo ', 'xargs ', 'find ', '-exec ', 'sed '],
];
const shells = fc.constantFrom('bash', 'sh', 'zsh', 'pwsh', 'cmd');
const allowing = (setting) => rulesIn(__dirname, setting);

export default {
  'allows no line that it could not read whole': fc.property(
    floods(...TOKENS),
    shells,
    (command, shell) => {
      const rules = allowing({ ok: 'allow', git: 'allow', sed: 'allow', env: 'allow' });
      const planned = { command, shell };
      restrictionOn(planned, allowing({ 'git push -f': 'deny' }));
      if (whyNotAllowed(planned, rules)) return;
      const { commands, isOpaque } = lineOf(planned);
      assert.ok(!isOpaque && commands.length > 0);
    },
  ),

  'gives back quoted words as they were': fc.property(fc.array(anyText), (words) => {
    const { commands, isOpaque } = readLine(['ok', ...words.map(shellQuote)].join(' '), 'bash');
    if (isOpaque) return;
    assert.deepEqual(commands, [
      { words: ['ok', ...words].map((value) => ({ value, kind: 'literal' })) },
    ]);
  }),

  'never lets a denied command pass for what follows it': fc.property(
    soup(...TOKENS),
    shells,
    (rest, shell) =>
      restrictionOn({ command: `bad x\n${rest}`, shell }, allowing({ bad: 'deny' })) !== undefined,
  ),

  'suggests only rules that allow the line and no other program': fc.property(
    soup(...TOKENS),
    shells,
    (command, shell) => {
      const stored = suggestRules([{ command, shell }], allowing({}));
      if (stored.length === 0) return;
      const rules = { ...allowing({}), stored };
      assert.equal(whyNotAllowed({ command, shell }, rules), undefined);
      assert.ok(whyNotAllowed({ command: `${command}\nbad`, shell }, rules) || /\\$/.test(command));
    },
  ),
};
