import assert from 'node:assert/strict';
import { restrictionOn, whyNotAllowed } from '../../../core/src/rules/judge-command';
import { parseRules } from '../../../core/src/rules/rule-matching';
import { suggestRules } from '../../../core/src/rules/suggest-rules';

const allowing = (...keys) => Object.fromEntries(keys.map((key) => [key, 'allow']));
const rulesOf = (setting, stored = []) => ({
  settings: parseRules(setting),
  stored,
  namesPrivate: ({ value }) => value.endsWith('.env'),
});

/** `deny`, `ask`, `allow`, or `open` where the mode decides. */
function verdict(setting, command, more = {}) {
  const rules = rulesOf(setting);
  const planned = { command, shell: '/bin/bash', ...more };
  return (
    restrictionOn(planned, rules.settings)?.verdict ??
    (whyNotAllowed(planned, rules) ? 'open' : 'allow')
  );
}

function each(setting, expected, commands, more = {}) {
  const wrong = commands
    .map((command) => [command, verdict(setting, command, more)])
    .filter(([, actual]) => actual !== expected);
  assert.deepEqual(wrong, []);
}

describe('command rules', () => {
  const everyday = allowing(
    ...['git status', 'git log', 'git commit', 'npm test', 'echo', 'ls', 'cat', 'grep', 'find'],
    ...['sort', 'sed', 'awk', 'cd', 'timeout', 'xargs', 'env', 'node', 'bash', 'printf', 'test'],
    ...['export', 'uniq', 'rg', 'python3 -m pytest', 'eval'],
  );

  it('allow a line all of whose commands are allowed', () =>
    each(everyday, 'allow', [
      'git status',
      ' git   "status" -s # a comment; rm x',
      'git status && npm test || echo failed; ls\nls &',
      'git log --oneline | grep -v x | sort -u',
      'npm test 2>&1 >/dev/null',
      'echo "$(git status)" `ls` $HOME ${USER:-me} $((1 + 2)) {a,b}',
      'cat <<EOF\n$(ls)\nEOF',
      "cat <<'EOF'\n$(rm x)\nEOF",
      "echo 'rm x; $(rm y) > z !!'",
      'if ls a; then (echo b); else { echo c; }; fi',
      'cat < notes.txt src/*.ts',
      'git commit -m "Fix it!"',
      "find . -name '*.ts' -type f",
      "sed -n '10,20p' a.txt",
      "awk '{ print $1 }' a.txt",
      'timeout -s KILL 60 npm test',
      'node build.js -p 3000',
      'python3 -m pytest -c tox.ini',
      'npm test \\\n  -- a',
    ]));

  it('allow no line that has one other command in it', () =>
    each(everyday, 'open', [
      'git statusx',
      'git push',
      './git status',
      'git status; rm x',
      'git status | rm x',
      'echo $(rm x)',
      'echo "`rm x`"',
      'echo ${A:-$(rm x)}',
      'cat <(rm x)',
      'cat <<EOF\n$(rm x)\nEOF',
      'cat <<< "$(rm x)"',
      'ls() { rm x; }; ls',
      'case a in $(rm x)) ;; esac',
      'timeout 5 rm x',
      'env rm x',
      'ls | xargs rm',
      'bash -c "rm x"',
      'echo rm x | bash',
      'eval "rm x"',
      '$(echo rm) x',
      'echo !rm',
      'ls\rrm x',
      "test -v 'a[$(rm x)]'",
      "[[ 'a[$(rm x)]' -eq 1 ]] && ls",
      'echo $((A)) ${A@P}',
      'echo "unclosed',
      '',
    ]));

  it('allow nothing that writes a file, sets a variable or names a private file', () =>
    each(everyday, 'open', [
      ...['> a', '>> a', '2> a', '&> a', '>| a', '<> a', '>& a', '> "$A"'].map((to) => `ls ${to}`),
      '{ ls; } > a',
      'ls; > a',
      'cat < /dev/tcp/localhost/1',
      'A=1 ls',
      'PATH=.; ls',
      'export PATH=.',
      'env PAGER=x git log',
      'echo ${A:=1}',
      'for PATH in .; do ls; done',
      'printf -v PATH .',
      'cat .env',
      'cat < app/.env',
    ]));

  it('allow no flag that runs or writes, however it is spelt', () => {
    each(everyday, 'open', [
      'find . -exec ls {} +',
      'find . -delete',
      'find . "-"fprint a',
      'find . $(echo -delete)',
      'find *',
      'git log --output=a',
      'git log --outp a',
      'sort -uo a b',
      'sed -i s/a/b/ c',
      "sed 's/a/b/w c' d",
      "sed '1e ls' d",
      'awk \'BEGIN { system("ls") }\'',
      'uniq a b',
      'rg --pre ./x a',
      'node -e 1',
      'echo 1 | node',
      'npm test --script-shell=./x',
      'timeout 5 find . -delete',
      'ls | xargs sort',
    ]);
    each(allowing('git'), 'open', [
      'git -c core.pager=x log',
      'git rebase -x ls',
      'git config a b',
    ]);
    each(allowing('git', 'sed -i'), 'allow', ['git switch -c topic', 'sed -i s/a/b/ c']);
  });

  it('allow nothing with env or stdin, in a shell that they cannot read, or in syntax that sh lacks', () => {
    for (const more of [
      { env: { A: '1' } },
      { stdin: 'x' },
      { shell: 'zsh' },
      { shell: 'C:\\pwsh.exe' },
    ])
      each(everyday, 'open', ['ls'], more);
    each(everyday, 'allow', ['ls'], { env: {}, shell: undefined });
    each(everyday, 'open', ['ls &>/dev/null rm x', "echo $'\\'; rm x #'"], { shell: '/bin/sh' });
  });

  it('find a deny through quoting, nesting, paths and flags', () => {
    const setting = { rm: 'deny', 'git push --force': 'deny', 'chmod -Rf': 'deny', git: 'allow' };
    each(setting, 'deny', [
      ...['rm x', '"rm" x', "r''m x", '\\rm x', "$'\\x72m' x", '/bin/rm x', 'RM.exe x', 'A=1 rm x'],
      ...['ls && rm x', 'echo "$(echo `rm x`)"', 'f() { rm x; }', 'cat <<E\n$(rm x)\nE', 'rm x; "'],
      ...['sudo -u root env A=1 nice -n 5 rm x', 'ls | xargs -n 1 rm', 'command rm x', 'time rm x'],
      ...['find . -exec rm {} \\;', 'bash -lc "sh -c \'rm x\'"', 'eval rm x', "trap 'rm x' EXIT"],
      ...['sh <<E\nrm x\nE', 'bash <<< "rm x"', 'for a in b; do rm $a; done', 'watch -n 1 rm x'],
      ...['git -C app push origin --force', 'chmod -f -vR 0 x'],
    ]);
    each(setting, 'deny', ['sh'], { stdin: 'ls\nrm x' });
    each(setting, 'deny', ['ls; rm x'], { shell: 'fish' });
    each(setting, 'open', ['echo rm', 'rmdir x', 'command -v rm', 'chmod -R 0 x', 'ls $A']);
    each(setting, 'allow', ['git rm x', 'git push', 'git stash push --force']);
    assert.equal(
      restrictionOn({ command: 'git push --force' }, parseRules(setting)).reason,
      'the rule "git push --force": "deny"',
    );
  });

  it('ask where a deny may be hidden', () => {
    const setting = { rm: 'deny', 'git push': 'deny' };
    each(setting, 'ask', ['$A x', '{rm,x}', '/bin/r? x', 'git $A', 'git pu*', 'echo a | sh']);
    each(setting, 'ask', ['eval "$A"', 'sudo --odd rm x', 'ls "', `ls ${'x'.repeat(100_000)}`]);
    each(setting, 'ask', ['ls; and rm x', 'r^m x'], { shell: 'fish' });
  });

  it('go by the longest match, and take a setting as people write it', () => {
    const setting = { git: 'ask', ' git  status *': 'Allow', 'git status -v': 'deny', ls: 'block' };
    assert.deepEqual(
      ['git log', 'git status -s', 'git status -s -v', 'ls'].map((line) => verdict(setting, line)),
      ['ask', 'allow', 'deny', 'ask'],
    );
    each({ '*': 'deny', ls: 'allow' }, 'deny', ['pwd', 'ls; pwd']);
    each({ '*': 'deny', ls: 'allow' }, 'allow', ['ls']);
    each({ '*': 'allow' }, 'open', ['ls']);
  });

  it('suggest what names the job, and nothing where no rule would help', () => {
    const suggested = (command, more = {}) =>
      suggestRules([{ command, ...more }], rulesOf(allowing('git status')))
        .map(({ words, isExact }) => words.join(' ') + (isExact ? '' : ' …'))
        .join(', ');
    for (const [command, expected] of Object.entries({
      'npm test -- a': 'npm test …',
      'npm run build': 'npm run build …',
      'python3 -m pytest -q': 'python3 -m pytest …',
      'npx tsc --noEmit': 'npx tsc …',
      'git status && ls -l | head -3': 'ls …, head …',
      git: 'git',
      'make -j4': 'make -j4',
      'rm -rf build': 'rm -rf build',
      'sudo apt update': 'sudo apt update',
      'rm *': '',
      'npm test > log': '',
      'git -c a=b log': '',
      'timeout 5 find . -delete': '',
      'bash -c ls': '',
      'cat .env': '',
      'a; b; c; d': '',
    }))
      assert.equal(suggested(command), expected, command);
    assert.equal(suggested('npm test', { env: { A: '1' } }), '');
    assert.equal(suggested('npm test', { shell: 'zsh' }), 'npm test');
    assert.equal(suggested('npm test; ls', { shell: 'zsh' }), '');
  });
});
