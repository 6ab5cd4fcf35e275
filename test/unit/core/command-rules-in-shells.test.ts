// Lines are made up, judged, and run by the real shell with nothing but stand-ins on its PATH.
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { whyNotAllowed } from '../../../core/src/window/rules/allowing';
import { restrictionOn } from '../../../core/src/window/rules/restricting';
import { isWindows } from '../../rig/platform';
import { rulesIn } from '../../rig/rules';
import { scratch } from '../../rig/support';

const RUNS = Number(process.env.VSMCP_RULE_RUNS ?? 1500);
const SEED = Number(process.env.VSMCP_RULE_SEED ?? 16);
const BUILTINS = ['echo', 'printf', 'test', '[', 'eval', 'command', 'exec', 'export', 'read', ':'];
const ALLOWED = Object.fromEntries(['ok', 'tool safe', ...BUILTINS].map((key) => [key, 'allow']));

const template = (part, ...shapes) =>
  fc
    .tuple(fc.constantFrom(...shapes), part, part)
    .map(([shape, a, b]) => shape.replace(/[AB]/g, (mark) => (mark === 'A' ? a : b)));

const { line: lines } = fc.letrec((tie) => ({
  line: fc.oneof(
    { maxDepth: 3, depthSize: 'small' },
    { weight: 6, arbitrary: fc.constantFrom('ok', 'ok a', 'tool safe', '"ok"', 'echo a') },
    { weight: 2, arbitrary: fc.constantFrom('bad', "b'a'd", '\\bad x', 'tool other', 'ok > f') },
    {
      weight: 14,
      arbitrary: template(
        tie('line'),
        ...['A; B', 'A && B', 'A || B', 'A | B', 'A\nB', 'A & B', '(A)', '{ A; }', '! A', 'A # B'],
        ...['echo $(A)', 'echo "$(A)"', 'echo `A`', 'echo "`A`"', "echo 'A'", 'echo "A"', 'ok a#B'],
        ...[
          'echo <(A)',
          'echo ${USER:-$(A)}',
          `echo "\${USER:-'$(A)'}"`,
          'echo ${USER#`A`}',
          'echo \\$(A)',
        ],
        ...['ok <<E\n$(A)\nE\nB', "ok <<'E'\nA\nE\nB", 'ok <<-E\n\t`A`\n\tE', 'ok <<< $(A)'],
        ...[`ok "$(cat <<'E'\nA\nE\n)"`, `ok "$(cat <<'E'\nA\nE\nB\nE\n)"`],
        ...['if A; then B; fi', 'case a in a) A;; esac', 'time A', '!(A)'],
        ...["eval 'A'", 'command A', 'exec A', 'v=$(A)', 'echo $(($(A)))', '((A))', 'echo $((A) )'],
        ...["test -v 'v[$(A)]'", "[[ 'v[$(A)]' -eq 1 ]]", '[[ a || A ]]', "echo $'\\'; A #'"],
        ...['ok &>/dev/null A', 'A 2>&1', 'A \\\n B', "printf -v 'v[$(A)]' a", 'echo "$\\\n(A)"'],
      ),
    },
  ),
}));

/** Slips of a character are where a parser and a shell part ways. */
const slips = fc.array(fc.tuple(fc.nat(), fc.constantFrom(...'\'"`\\$(){}#;&|<>\n\t !', '')), {
  maxLength: 2,
});
const slipped = fc.tuple(lines, slips).map(([line, edits]) =>
  edits.reduce((text: string, [place, char]) => {
    const at = place % (text.length + 1);
    return text.slice(0, at) + char + text.slice(char ? at : at + 1);
  }, line),
);

/**
 * Every line ends by itself, and names no path outside the scratch folder. The shapes have no loop,
 * and a slip that could define a function is dropped. The one function is put around the finished
 * line, under a name that the line cannot spell, and is called only by the very last word.
 */
const anyLine = fc
  .tuple(
    slipped.filter((line) => !/\/|\(\W*\)/.test(line.replaceAll('>/dev/null ', ''))),
    fc.nat(19),
  )
  .map(([line, lot]) => (lot === 0 ? `zzz() { ${line}\n}\nzzz` : line));

for (const shell of isWindows ? [] : ['/bin/bash', '/bin/sh']) {
  describe(`command rules, against ${shell}`, () => {
    const bin = scratch();
    const cwd = scratch();
    before(() => {
      for (const name of ['ok', 'bad', 'tool', 'echo', 'cat']) {
        fs.writeFileSync(path.join(bin, name), `#!/bin/sh\necho "${name} $1" >&9\n`, {
          mode: 0o755,
        });
      }
    });

    /** The stand-ins that ran, and the files that were made. It waits for background jobs too. */
    async function run(command) {
      const stdio = ['ignore', 'ignore', 'pipe', ...Array(6).fill('ignore'), 'pipe'];
      const options = { cwd, env: { PATH: bin }, stdio, detached: true };
      const child = spawn(shell, ['-c', '--', command], options);
      const output = { 2: '', 9: '' };
      for (const at of [2, 9]) child.stdio[at].on('data', (data) => (output[at] += data));
      try {
        await once(child, 'close', { signal: AbortSignal.timeout(10_000) });
      } finally {
        endGroup(child.pid);
      }
      const files = fs.readdirSync(cwd);
      for (const file of files) fs.rmSync(path.join(cwd, file));
      const missing = [...output[2].matchAll(/([^ ]*): (command )?not found/g)]
        .map(([, name]) => name)
        .filter((name) => !BUILTINS.includes(name));
      return { ran: output[9].split('\n').filter(Boolean), files, missing };
    }
    const sample = (count): string[] => [
      ...new Set<string>(fc.sample(anyLine, { seed: SEED, numRuns: count })),
    ];

    it('nothing runs unasked that no rule allows', async () => {
      const rules = rulesIn(cwd, ALLOWED);
      const unasked = sample(RUNS).filter((command) => !whyNotAllowed({ command, shell }, rules));
      assert.ok(unasked.length > RUNS / 25, `only ${unasked.length} lines were allowed`);
      for (const command of unasked) {
        const { ran, files, missing } = await run(command);
        const others = [
          ...ran.filter((each) => /^(bad |cat .|tool (?!safe$))/.test(each)),
          ...files,
          ...missing,
        ];
        assert.deepEqual(others, [], command);
      }
    });

    it('what is denied never runs unasked in auto mode', async () => {
      const rules = rulesIn(cwd, { bad: 'deny' });
      const suspects = sample(RUNS * 2).filter((command) => /b\W*a\W*d/.test(command));
      const unasked = suspects.filter((command) => !restrictionOn({ command, shell }, rules));
      assert.ok(unasked.length > 10 && unasked.length < suspects.length / 2);
      for (const command of unasked) {
        const { ran } = await run(command);
        assert.ok(!ran.some((each) => /^bad /.test(each)), command);
      }
    });
  });
}

function endGroup(pid) {
  try {
    process.kill(-pid, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}
