import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { whyNotAllowed } from '../../../core/src/window/rules/allowing';
import { restrictionOn } from '../../../core/src/window/rules/restricting';
import { parseRules } from '../../../core/src/window/rules/rule';
import { suggestRules } from '../../../core/src/window/rules/suggest-rules';
import { posixOnly } from '../../rig/platform';
import { allowing, rulesIn, verdictOf } from '../../rig/rules';
import { scratch } from '../../rig/support';

const folder = scratch({
  '.env': '',
  '.env.example': '',
  'app/.env': '',
  'app/.docker/config.json': '',
  'certs/dev.pem': '',
  'src/a.ts': '',
  'src/deep/b.ts': '',
  'odd/-delete': '',
  'tools/git.bat': '',
});
const outside = scratch({ 'notes.txt': '' });
const rulesOf = (setting, stored = []) => rulesIn(folder, setting, stored);
const verdict = (setting, command, more = {}) => verdictOf(rulesOf(setting), command, more);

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
      'echo ---; echo "-- a --"',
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
      'node build.js dist',
      'python3 -m pytest -k total',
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

  it('allow no flag or argument that is not known to be harmless, however it is spelt', () => {
    each(everyday, 'open', [
      'find . -exec ls {} +',
      'find . -delete',
      'find . "-"fprint a',
      'find . $(echo -delete)',
      'cd odd && find *',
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
      ...['--script-shell=./x', '-script-shell=./x', '---script-shell ./x', '--scr ./x'].map(
        (flag) => `npm test ${flag}`,
      ),
      'npm test -- -r ./x.js',
      'npm test -t --script-shell=./x',
      'npm test -- --reporter=./x.js',
      'node build.js -p 3000',
      'echo 1 | node -',
      'python3 -m pytest -c tox.ini',
      'python3 -m pytest @more.txt',
      'echo x | uniq - ~/.bashrc',
      'uniq -- -f b',
      'uniq src/*',
      "printf %d 'PATH=1'",
      'timeout 5 find . -delete',
      'ls | xargs sort',
    ]);
    each(allowing('git'), 'open', [
      'git -c core.pager=x log',
      'git rebase -x ls',
      'git config a b',
    ]);
    each(allowing('git', 'sed -i'), 'allow', ['git switch -c topic', 'sed -i s/a/b/ c']);
    each(allowing('go', 'tar', 'make', 'dd', 'cargo', 'jq', 'curl', 'sed -i', 'cp'), 'open', [
      ...['go test -toolexec=./x', 'go test --exec ./x', 'go vet example.com/x@latest'],
      ...['tar xIf ./x a.tar', 'make CC=./x', 'dd of=a', 'cargo +odd test', 'jq env a.json'],
      ...['curl https://example.com', 'sed -i d .git/config', 'cp a .git/hooks/pre-commit'],
    ]);
  });

  it("allow a program's everyday subcommands, and the others only by name", () => {
    const setting = allowing('git', 'gh pr', 'npm', 'git push');
    each(setting, 'allow', ['git stash list', 'gh pr view 1', 'npm t', 'git push -u origin main']);
    each(setting, 'open', [
      ...['git stash clear', 'git reset HEAD~1', 'git checkout .', 'git st', 'gh pr merge 1'],
      ...['npm install', 'npm run deploy', 'npm exec x', 'git push origin +main'],
      ...['git push origin :main', 'git push -f', 'git push example.com:a/b'],
    ]);
  });

  it('allow no program that npx may download, but by name', () => {
    const setting = allowing('npm', 'npx', 'npx tsc', 'cat', 'echo');
    each(setting, 'allow', ['npx tsc --noEmit']);
    each(setting, 'open', ['npx cat a', 'npm exec cat a', 'echo a | npx', 'echo a | npm exec']);
  });

  it('allow the forms that agents write', () => {
    const message = (text) => `git commit -m "$(cat <<'EOF'\n${text}\nEOF\n)"`;
    const setting = allowing('git status', 'git diff', 'git commit', 'grep', 'cat', 'rg');
    for (const shell of ['bash', 'zsh']) {
      const lines = [
        `cd '${folder}' && git status`,
        `git -C '${folder}' status`,
        'git --no-pager diff',
        'cd src/deep && cat ../a.ts && cd .. && cat a.ts',
        message("fix(a): it's `$HOME`, ../x and .env!\n\n1. More"),
        'grep process.env a.js',
        'grep -n /etc/passwd a.js 2>/dev/null',
        'cat .env.example',
        'git diff | rg x',
      ];
      each(setting, 'allow', lines, { shell });
    }
    each(setting, 'allow', ["git commit -F - <<'EOF'\n$(a)\nEOF"]);
    each(setting, 'open', [
      message('a').replace("'EOF'", 'EOF'),
      message('a\nEOF\nrm x'),
      // bash 3.2 would run these.
      message(') $(rm x)'),
      `${message("'")} ' )"; rm x #'`,
    ]);
  });

  it('allow nothing outside the workspace, but for a path that the rule spells out', () => {
    const setting = allowing('cat', 'ls', 'grep', 'git', 'npm test', 'echo', 'cd', 'head');
    const notes = `'${path.join(outside, 'notes.txt')}'`;
    each(setting, 'open', [
      ...[`cat ${notes}`, 'cat ~/notes.txt', 'cat ~root/a', 'cat ../a', 'ls ..', `cat < ${notes}`],
      ...[`cd '${outside}' && npm test`, `git -C '${outside}' status`, 'cd; ls', 'cd -; ls'],
      ...['cd src; cat ../a', 'cd src || ls; cat ../a', 'cd missing && ls', 'cat src/*/../../../a'],
      ...[`grep ${notes} -e x`, `git commit -F ${notes}`, `npm test --prefix '${outside}'`],
      ...['while cd ..; do ls; done', 'echo ../*', 'ls .*', 'echo $TOKEN', 'cat <<E\n${TOKEN}\nE'],
    ]);
    each(setting, 'open', ['npm test', 'ls'], { cwd: outside });
    each(setting, 'allow', ['echo ../a /etc', 'cd src && cat ../a']);
    each(allowing('cat /etc/hosts'), 'allow', ['cat /etc/hosts']);
  });

  posixOnly(() =>
    it('follow links', () => {
      const linked = scratch({ '.env': '' });
      fs.symlinkSync(outside, path.join(linked, 'out'));
      fs.symlinkSync('.env', path.join(linked, 'plain'));
      const rules = rulesIn(linked, allowing('cat', 'ls'));
      for (const line of [
        'cat out/notes.txt',
        'cat o*/n*',
        'cat out/../a',
        'cd out && ls',
        'cat p*',
      ])
        assert.equal(verdictOf(rules, line), 'open', line);
    }),
  );

  it('allow no search or copy that would take in a private file', () => {
    const setting = allowing('grep', 'rg', 'diff', 'cat', 'mv', 'cp', 'git');
    each(setting, 'open', [
      ...['grep -r x', 'grep -rn x .', 'grep -r x app', "grep -r --include='.e*' x", 'rg x'],
      ...["grep -r --exclude='{.env,a}' x app", 'rg --hidden x app', 'rg -g .env x app'],
      ...['ls | rg x </dev/null', 'diff src app', 'mv app/.docker d', 'cp -r certs c', 'cat c*/*'],
      ...[
        'cd app/.docker && cat config.json',
        'git show HEAD:.env',
        'grep x .env',
        'grep -e x .env',
      ],
    ]);
    each(setting, 'allow', [
      ...['grep -r x src', 'grep -r --include=*.ts x .', 'rg x app', 'rg -t ts x', 'rg --files'],
      ...[
        "rg -g '!*.pem' x",
        'grep -r --exclude=.env --exclude-dir=.docker x app',
        'cp src/a.ts .',
      ],
    ]);
  });

  it('say which word was the cause', () => {
    const reason = (command) => whyNotAllowed({ command }, rulesOf(allowing('git', 'cat', 'uniq')));
    assert.deepEqual(
      ['git log --odd', 'git stash clear', 'git push', 'uniq a b', 'cat ../a', 'cat .env'].map(
        reason,
      ),
      [
        'No rule allows git log with the flag --odd',
        'No rule allows git stash with clear',
        'No rule allows git push',
        'No rule allows uniq with b',
        'It names ../a, which is outside the workspace',
        'It may read a private file: .env',
      ],
    );
  });

  it('allow in other shells what means the same in bash, and no more', () => {
    const setting = allowing('git', 'npm test', 'cat', 'ls', 'echo');
    const common = ['git status && npm test 2>&1 || git log -3 | git diff', 'git commit -m "a b"'];
    for (const shell of ['/bin/zsh', 'fish', 'C:\\pwsh.exe', 'powershell.exe', 'cmd.exe']) {
      each(setting, 'allow', [...common, 'cat src/a.ts', 'git log --format="a b"'], { shell });
      const others = ['git log $(a)', 'git log `a`', 'git log (a)', 'git log > a', 'git log & a'];
      const hidden = [
        'cat .e*',
        'cat ~/a',
        'git status &&',
        '"git" status',
        'git log\na',
        'a=b git log',
      ];
      each(setting, 'open', [...others, ...hidden], { shell });
    }
    each(setting, 'open', ['ls *(e:a:)', 'ls =(a)', 'cat =git', 'ls **/a', "ls 'a''b'"], {
      shell: 'zsh',
    });
    each(setting, 'open', ["echo 'a\\'; ls; echo '; a #'", 'ls; and a'], { shell: 'fish' });
    each(
      setting,
      'open',
      [
        'cat env:TOKEN',
        'ls | cat',
        "cat '.e*'",
        'git log a,b',
        "npm test 'a&b'",
        'git log @a',
        'git log “a”',
      ],
      { shell: 'pwsh' },
    );
    each(
      setting,
      'open',
      ['git log; ls', "echo 'a & b'", 'echo %TOKEN%', 'cd tools && git status'],
      {
        shell: 'cmd',
      },
    );
    each(setting, 'allow', ['git status'], { shell: 'nu' });
  });

  it('allow nothing with env or stdin, in a shell that they cannot read, or in syntax that sh lacks', () => {
    for (const more of [
      { env: { A: '1' } },
      { stdin: 'x' },
      { shell: 'debugger' },
      { shell: '/bin/python3' },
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
    each(setting, 'open', ['echo rm', 'rmdir x', 'command -v rm', 'chmod 0 x', 'ls $A']);
    each(setting, 'open', ['git rm x', 'git push', 'git stash push --force']);
    each(setting, 'allow', ['git commit -m "rm x; git push --force"']);
    assert.equal(
      restrictionOn({ command: 'git push --force' }, rulesOf(setting)).reason,
      'the rule "git push --force": "deny"',
    );
  });

  it('ask where a deny may be hidden', () => {
    const setting = { rm: 'deny', 'git push': 'deny' };
    each(setting, 'ask', ['$A x', '{rm,x}', '/bin/r? x', 'git $A', 'git pu*', 'echo a | sh']);
    each(setting, 'ask', ['eval "$A"', 'sudo --odd rm x', 'ls "', `ls ${'x'.repeat(100_000)}`]);
    each(setting, 'ask', ['ls; and rm x', 'r^m x'], { shell: 'fish' });
  });

  it('refuse or ask about any spelling of a rule with flags that cannot be cleared of it', () => {
    const setting = { 'git push --force': 'deny', 'rm -rf': 'deny', 'npm install': 'deny' };
    each(setting, 'deny', [
      ...[
        'uv run git push --force',
        'poetry run git push --force',
        'npm i x',
        'python -m rm -rf x',
      ],
    ]);
    each(setting, 'ask', [
      ...['git push -f', 'git push -uf origin a', 'git push --force-with-lease', 'git push --forc'],
      ...['git push origin +main', 'git push --mirror', 'rm -Rf x', 'rm --recursive --force x'],
      ...[
        'uv run git push -f',
        'direnv exec . git push --force',
        'git submodule foreach git push -f',
      ],
      ...['ssh host "git push -f"', 'git -c alias.p=push p --force', 'git pf', 'npm inst x'],
      `python -c "import os; os.system('rm -rf x')"`,
    ]);
    each(setting, 'open', [
      'git push -u origin main',
      'rm x',
      'rm -f x',
      'git rebase main',
      'npm ci',
    ]);
    each({ 'git commit -a': 'deny' }, 'deny', ['git commit --all', 'git commit -am x']);
    each({ 'git commit -a': 'deny' }, 'open', ['git commit -m x']);
  });

  it('take a longer allow for an exception only where it covers the command', () => {
    const setting = { npm: 'deny', 'npm test': 'allow' };
    each(setting, 'allow', ['npm test', 'npm --silent test']);
    each(setting, 'ask', ['npm test -script-shell=./x']);
  });

  it("read other tools' forms of a rule, and have the program of an unusable one ask", () => {
    for (const key of [
      'git push*',
      'git push *',
      'Bash(git push:*)',
      'Shell(git push)',
      'git pu*',
    ]) {
      each({ [key]: 'deny' }, 'deny', ['git push', 'git push origin main']);
      each({ [key]: 'deny' }, 'open', ['git status']);
    }
    each({ 'Bash(npm run deploy:*)': 'deny' }, 'deny', ['npm run deploy', 'npm run deploy:prod']);
    each(allowing('Bash(git status:*)'), 'allow', ['git status -s']);
    for (const key of [
      'git * --force',
      '/^git\\s+push/',
      '/^(git|hg) push\\b/i',
      'git push; ls',
      'git "push',
    ]) {
      const setting = { [key]: 'deny', 'git push origin': 'allow' };
      assert.equal(parseRules(setting)[0].unusable, key);
      each(setting, 'ask', ['git push origin main', 'git status']);
      each(setting, 'open', ['pwd']);
      each(allowing(key), 'open', ['git push origin main']);
    }
    each({ '*sudo*': 'deny' }, 'ask', ['pwd']);
  });

  it('go by the longest match, and take a setting as people write it', () => {
    const setting = { git: 'ask', ' git  status *': 'Allow', 'git status -v': 'deny', ls: 'block' };
    assert.deepEqual(
      ['git log', 'git status -s', 'git status -s -v', 'ls'].map((line) => verdict(setting, line)),
      ['ask', 'allow', 'deny', 'ask'],
    );
    each({ '*': 'deny', ls: 'allow' }, 'deny', ['pwd', 'ls; pwd']);
    each({ '*': 'deny', ls: 'allow' }, 'allow', ['ls', 'cd src && ls']);
    each({ '*': 'allow' }, 'open', ['ls']);
  });

  const suggest = (command, more = {}) =>
    suggestRules([{ command, ...more }], rulesOf(allowing('git status')));

  it('suggest what names the job, and nothing where no rule would help', () => {
    const suggested = (command, more = {}) =>
      suggest(command, more)
        .map(({ words, isExact }) => words.join(' ') + (isExact ? '' : ' …'))
        .join(', ');
    for (const [command, expected] of Object.entries({
      'npm test -- a': 'npm test …',
      'npm run build': 'npm run build',
      'python3 -m pytest -q': 'python3 -m pytest …',
      'npx tsc --noEmit': 'npx tsc …',
      'git status && ls -l | head -3': 'ls …, head …',
      'cd src && git --no-pager log': 'git log …',
      'git status --odd': 'git status --odd …',
      'pytest a --pdb': 'pytest …, pytest --pdb …',
      git: 'git',
      'make -j4': 'make -j4',
      'rm -rf build': 'rm -rf build',
      'sudo apt update': 'sudo apt update',
      'git -c a=b log': 'git -c a=b log',
      'timeout 5 find . -delete': 'timeout 5 find . -delete',
      'cat /etc/hosts': 'cat /etc/hosts',
      'rm *': '',
      'npm test > log': '',
      'echo x | uniq - ~/.bashrc': '',
      'bash -c ls': '',
      'cat .env': '',
      'a; b; c; d': '',
    }))
      assert.equal(suggested(command), expected, command);
    assert.equal(suggested('npm test', { env: { A: '1' } }), '');
    assert.equal(suggested('npm test; ls', { shell: 'zsh' }), 'npm test …, ls …');
    assert.equal(suggested('reboot', { shell: 'debugger' }), '');
  });

  it('let one click allow one job', () => {
    for (const [clicked, covered, ...others] of [
      ['git stash list', 'git stash list --stat', 'git stash clear', 'git stash'],
      ['git stash', 'git stash', 'git stash clear', 'git stash pop'],
      ['gh pr view 1', 'gh pr view 2', 'gh pr merge 1', 'gh pr view 1 --web'],
      [
        'git push origin main',
        'git push origin main',
        'git push --force',
        'git push origin main -f',
      ],
      ['git branch -a', 'git branch -a', 'git branch -D a', 'git branch a'],
      ['cat notes.txt', 'cat src/a.ts', 'cat ~/.aws/credentials', 'cat /etc/hosts'],
      ['pytest a --pdb', 'pytest --pdb b', 'pytest --trace', 'pytest --pdb /etc'],
      ['make test', 'make test', 'make test deploy', 'make'],
      ['python manage.py test', 'python manage.py test', 'python manage.py flush'],
      ['docker ps', 'docker ps', 'docker ps -a', 'docker rm a'],
      ['npx prisma format', 'npx prisma format', 'npx prisma db push'],
      ['uv run pytest', 'uv run pytest -x', 'uv run python a.py', 'uv run --with a pytest'],
      ['cargo fmt --check', 'cargo fmt --check', 'cargo fmt'],
      ['find . -name a -delete', 'find . -name a -delete', 'find . -delete'],
      ['cd src && rm -r ../b', 'cd src && rm -r ../b', 'rm -r ../b'],
      ['psql', 'psql', "psql <<< 'drop table a'"],
    ]) {
      const rules = rulesOf({}, suggest(clicked, { shell: 'bash' }));
      assert.deepEqual(
        [clicked, covered, ...others].map((line) => verdictOf(rules, line)),
        ['allow', 'allow', ...others.map(() => 'open')],
        clicked,
      );
    }
  });
});
