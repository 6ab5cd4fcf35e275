// Lines are made up and judged. The real shell must then run just what we read, word for word.
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { whyNotAllowed } from '../../../core/src/window/rules/allowing';
import { lineOf } from '../../../core/src/window/rules/line-of';
import { restrictionOn } from '../../../core/src/window/rules/restricting';
import { findOnPath, powershell } from '../../../scripts/lib/programs';
import { allowing, rulesIn } from '../../rig/rules';
import { scratch } from '../../rig/support';

const RUNS = Number(process.env.VSMCP_RULE_RUNS ?? 1500);
const SEED = Number(process.env.VSMCP_RULE_SEED ?? 16);

const WORDS = [
  ...[
    'a',
    'b.ts',
    'a:b',
    'a=b',
    '-x',
    '--flag',
    '--a=b.c',
    '-a.b',
    'a~1',
    'a,b',
    'é',
    '1kb',
    '0x10',
  ],
  ...[
    "'a b'",
    '"a b"',
    '--a="b c"',
    "--a=b:'c d'",
    "'a|bad'",
    '"a;bad"',
    "'a\\.b'",
    '"a\\|b"',
    "'#a'",
    '2>&1',
  ],
  ...[
    '(bad)',
    '$(bad)',
    '`bad`',
    '"$(bad)"',
    "'$(bad)'",
    '=(bad)',
    '=bad',
    'a(e:bad:)',
    '@(bad)',
    '{bad}',
  ],
  ...["'a\\'; bad; ok '", '‘a;bad’', '--%', '%self', '; and bad', '& bad', '\nbad', '"a""b"', "''"],
  `"$(cat <<'E'\nit's $(bad) (a)\nE\n)"`,
];
const command = fc
  .tuple(
    fc.constantFrom('ok', 'ok', 'ok', 'ok', 'ok', 'bad'),
    fc.array(fc.constantFrom(...WORDS), { maxLength: 2 }),
  )
  .map(([program, words]) => [program, ...words].join(' '));
const slips = fc.array(
  fc.tuple(fc.nat(), fc.constantFrom(...'\'"`\\$(){}[]#;&|\n !=~@%^,:+-', '')),
  {
    maxLength: 1,
  },
);
// No line has a loop or a redirection, or names a path.
const lines = fc
  .tuple(command, fc.constantFrom('', ' && ', '; ', ' | ', ';'), command, slips)
  .map(([first, operator, second, edits]) =>
    edits.reduce(
      (text: string, [place, char]) => {
        const at = place % (text.length + 1);
        return text.slice(0, at) + char + text.slice(char ? at : at + 1);
      },
      operator ? first + operator + second : first,
    ),
  );

/** For each shell: how to start it with a script. zsh gets the options that give most characters a meaning. */
const SHELLS = {
  zsh: () => [
    findOnPath('zsh'),
    '-f',
    '-o',
    'extendedglob',
    '-o',
    'rcquotes',
    '-o',
    'magicequalsubst',
    '-c',
  ],
  fish: () => [findOnPath('fish'), '--no-config', '-c'],
  pwsh: () => [powershell().program, '-NoProfile', '-Command'],
};
const RUN_FILE = {
  zsh: (file) => `(. ${file})`,
  fish: (file) => `source ${file}`,
  pwsh: (file) => `try { . ${file} } catch {}`,
};

for (const shell of process.platform === 'linux' ? Object.keys(SHELLS) : []) {
  describe(`command rules, against ${shell}`, () => {
    const cwd = scratch();
    const sample = [...new Set<string>(fc.sample(lines, { seed: SEED, numRuns: RUNS }))];

    /** For each line, the calls of stand-ins that it made. */
    function run(all) {
      const work = scratch(Object.fromEntries(all.map((line, at) => [`${at}.ps1`, line])));
      const log = path.join(work, 'log');
      const bin = scratch();
      const note = `#!/bin/sh\nline=\${0##*/}; for word; do line="$line<$word>"; done; printf '%s\\0' "$line" >>'${log}'\n`;
      for (const name of ['ok', 'bad', 'next'])
        fs.writeFileSync(path.join(bin, name), note, { mode: 0o755 });
      const script = all.map((_, at) => `next\n${RUN_FILE[shell](path.join(work, `${at}.ps1`))}\n`);
      const [program, ...flags] = SHELLS[shell]();
      const env = {
        PATH: `${bin}:/usr/bin:/bin`,
        HOME: work,
        LANG: 'C.UTF-8',
        ...(shell === 'pwsh' && powershell().env),
      };
      const { stderr } = spawnSync(program, [...flags, script.join('')], {
        cwd,
        env,
        timeout: 80_000,
      });
      assert.ok(fs.existsSync(log), String(stderr));
      assert.deepEqual(fs.readdirSync(cwd), []);
      const calls = fs.readFileSync(log, 'utf8').split('next\0').slice(1);
      assert.equal(calls.length, all.length, String(stderr));
      return calls.map((text) => text.split('\0').filter(Boolean));
    }

    it('runs for an allowed line the very words that were judged', () => {
      const rules = rulesIn(cwd, allowing('ok', 'ok -x', 'ok --flag', 'ok a=b', 'ok --a=b.c'));
      const isRead = (line) => {
        const { obstacle, commands } = lineOf({ command: line, shell });
        return !obstacle && commands.every(({ words }) => words[0].value === 'ok');
      };
      const read = sample.filter(isRead);
      const unasked = sample.filter((line) => !whyNotAllowed({ command: line, shell }, rules));
      assert.ok(unasked.length > RUNS / 50, `only ${unasked.length} lines were allowed`);
      assert.ok(unasked.every(isRead));
      for (const [at, ran] of run(read).entries()) {
        const expected = lineOf({ command: read[at], shell }).commands.map(
          ({ words: [, ...rest] }) => ['ok', ...rest.map(({ value }) => `<${value}>`)].join(''),
        );
        // No stand-in fails, so what follows `||` does not run.
        const mayRun = (call) => !read[at].includes('||') || ran.includes(call);
        assert.deepEqual(new Set(ran), new Set(expected.filter(mayRun)), read[at]);
      }
    });

    it('never runs what is denied unasked in auto mode', () => {
      const rules = rulesIn(cwd, { bad: 'deny' });
      const unasked = sample.filter(
        (line) => /b\W*a\W*d/.test(line) && !restrictionOn({ command: line, shell }, rules),
      );
      assert.ok(unasked.length > 3);
      for (const [at, ran] of run(unasked).entries())
        assert.ok(!ran.some((call) => /^bad(<|$)/.test(call)), unasked[at]);
    });
  });
}
