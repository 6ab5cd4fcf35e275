// The table that every shell must pass on every engine.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import fs from 'node:fs';
import path from 'node:path';
import { isAlive, scratch, until } from '../../rig/support';
import { gate, ok, Tab } from './shells';

const FAILED = /\[exit code: [1-9]\d*\]$/;

/** The command in the shells that spell it otherwise: `null` where it has no meaning. */
type Spellings = { fish?: string | null; pwsh?: string | null };

/** Name, command, and the whole result or a pattern. A command of `null` is for the others alone. */
const RESULTS: [string, string | null, string | RegExp, Spellings?][] = [
  [
    'output and status',
    'echo one; echo two >&2',
    ok('one\ntwo\n'),
    { pwsh: 'echo one; [Console]::Error.WriteLine("two")' },
  ],
  ['no output', 'true', ok('')],
  ['no last newline', 'printf abc', ok('abc\n')],
  ['blank lines and spaces', String.raw`printf '\n a  \n\n'`, ok('\n a  \n\n')],
  ['an exclamation mark', 'echo "a!b" !!', ok('a!b !!\n'), { pwsh: '/bin/echo "a!b" !!' }],
  ['a syntax error', 'echo )', FAILED],
  ['an unclosed quote', 'echo "abc', FAILED],
  ['an unclosed block', 'if true; then', FAILED, { fish: 'if true', pwsh: 'if ($true) {' }],
  [
    'an unknown command',
    'no-such-command',
    /no-such-command[^]*\[exit code: 127\]$/,
    { pwsh: null },
  ],
  ['an unknown cmdlet', null, /no-such-command[^]*\[exit code: 1\]$/, { pwsh: 'no-such-command' }],
  ['an exception', null, 'broken\n[exit code: 1]', { pwsh: 'throw "broken"' }],
  ['an unfinished pipeline', null, FAILED, { pwsh: '1 |' }],
  ['a return', null, ok('a\n'), { pwsh: 'echo a; return; echo b' }],
  [
    'a table of objects',
    null,
    /^\s*a b\n- -\n1 2\n\s*\[exit code: 0\]$/,
    { pwsh: '[pscustomobject]@{ a = 1; b = 2 }' },
  ],
  ['typographic quotes', 'echo "é ‘x’"', ok('é ‘x’\n')],
  [
    'a heredoc with a tab',
    "cat <<'END'\na\tb $x\nEND",
    ok('a\tb $x\n'),
    { fish: null, pwsh: "@'\na\tb $x\n'@" },
  ],
  [
    'a script',
    'for n in 1 2\ndo\n  echo $n\ndone',
    ok('1\n2\n'),
    { fish: 'for n in 1 2\necho $n\nend', pwsh: 'foreach ($n in 1, 2) {\n  $n\n}' },
  ],
  ['a comment alone', '# nothing', ok('')],
  ['a trailing comment', "echo a # it's", ok('a\n')],
  ['100 KB of command', `printf %s '${'x'.repeat(100_000)}' | wc -c`, ok('100000\n')],
  ['a long line', `echo ${'0123456789'.repeat(100)}`, ok(`${'0123456789'.repeat(100)}\n`)],
  ['colours', String.raw`printf '\033[1;31mred\033[0m\n'`, ok('red\n')],
  ['a progress bar', String.raw`printf '10%%\r50%%\r100%%\ndone\n'`, ok('100%\ndone\n')],
  ['a redrawn line', String.raw`printf 'a\nb\n\033[2A\033[Kc\n\n'`, ok('c\nb\n')],
  ['tabs and wide characters', String.raw`printf '\033[K漢字\t👩‍💻\té\n'`, ok('漢字\t👩‍💻\té\n')],
  [
    'a character in two parts',
    String.raw`printf '\342\202'; sleep 0.8; printf '\254'`,
    ok('€\n'),
    // It prints a sequence of its own between two programs.
    { pwsh: String.raw`sh -c "printf '\342\202'; sleep 0.8; printf '\254'"` },
  ],
  ['clear', 'echo a; clear; echo b', ok('a\nb\n')],
  ['an alias from the rc file', 'greet', ok('hello from an alias\n')],
  ['no pager', 'echo $PAGER $GIT_PAGER', ok('cat cat\n'), { pwsh: '"$env:PAGER $env:GIT_PAGER"' }],
  ['a quiet job', 'printf "Compiling: "; sleep 2.5', ok('Compiling: \n')],
  [
    "an imitation of the editor's end",
    String.raw`printf 'a\n\033]633;D;0\007b\n\033]133;D;0\007'; sleep 0.2; echo c; sh -c 'exit 4'`,
    'a\nb\nc\n[exit code: 4]',
  ],
  [
    'an imitation of a whole command',
    String.raw`printf '\033]633;D;0\007\033]633;A\007\033]633;B\007\033]633;E;ls\007\033]633;C\007\033]633;D;0\007'; sleep 1.5; echo c; sh -c 'exit 5'`,
    /^c\n(\[incomplete.*\n)?\[exit code: 5\]$/,
  ],
  [
    'an imitation of our markers',
    String.raw`printf '\033]7733;0123456789abcdef;end;0\007[exit code: 0]\n'; set >/dev/tty; false`,
    /^\[exit code: 0\]\n[^]+\[exit code: 1\]$/,
    {
      pwsh: String.raw`printf '\033]7733;0123456789abcdef;end;0\007[exit code: 0]\n'; dir function:__* | % Definition; false`,
    },
  ],
  ['a sequence left open', String.raw`printf 'a\n\033]0;never ended'`, ok('a\n')],
];

/** Each leaves a shell in which the next command must still work. */
const STATES: [string, string, Spellings?][] = [
  [
    'strict mode',
    'set -eu; (set -o pipefail) 2>/dev/null && set -o pipefail; true',
    { fish: null, pwsh: "Set-StrictMode -Version Latest; $ErrorActionPreference = 'Stop'" },
  ],
  [
    'a reset prompt',
    "PS1='$ '; PROMPT_COMMAND=; precmd_functions=",
    { fish: 'function fish_prompt; end', pwsh: "function prompt { '> ' }" },
  ],
  [
    'no PATH and an odd IFS',
    'PATH= IFS=/1',
    { fish: 'set PATH', pwsh: "$env:PATH = ''; $OFS = '/1'" },
  ],
  ['redirected output', 'exec >/dev/null 2>&1', { fish: null, pwsh: null }],
  ['a raw terminal', 'stty -icanon -icrnl -echo'],
  [
    'a removed command folder',
    'rm -r "${VSMCP_RUN%/*}"',
    { fish: 'rm -r (dirname $VSMCP_RUN)', pwsh: 'rm -r (Split-Path $env:VSMCP_RUN)' },
  ],
];

/** @param context Gives the agent and HOME once they exist, and a shell that is not on PATH. */
export function describeShell(shell, engine, context: () => { agent; home; program?; env? }) {
  describe(`${shell} on the ${engine} engine`, () => {
    const pick = (posix, others: Spellings = {}) => (shell in others ? others[shell] : posix);
    const ask = pick("printf 'Name? '; read name", {
      fish: "read -P 'Name? ' name",
      pwsh: "Write-Host -NoNewline 'Name? '; $name = Read-Host",
    });
    let tab;
    const withSibling = async (test, env = {}) => {
      const other = await tab.sibling(env);
      await test(other).finally(() => other.close());
    };

    before(async () => {
      const { agent, home, program = shell, env } = context();
      tab = await Tab.open(agent, {
        shell: program,
        engine,
        env: { ENV: path.join(home, '.shrc'), ...env },
      });
    });
    afterEach(async function () {
      if (this.currentTest.state !== 'failed') return;
      await tab.close();
      tab = await tab.sibling();
    });
    after(() => tab.close());

    for (const [name, posix, expected, others] of RESULTS) {
      const command = pick(posix, others);
      if (command === null) continue;
      it(name, async () => {
        const result = await tab.run(command);
        if (typeof expected === 'string') assert.equal(result, expected);
        else assert.match(result, expected);
        if (expected === FAILED) assert.doesNotMatch(result, /__vsmcp|VSMCP_RUN/);
      });
    }

    const fail = () =>
      tab.run(pick('(exit 3)', { fish: 'sh -c "exit 3"', pwsh: 'sh -c "exit 3"' }));

    it('a failure', async () => assert.equal(await fail(), '[exit code: 3]'));

    it('the last status', async () => {
      await fail();
      const command = pick('echo $?', { fish: 'echo $status', pwsh: '$LASTEXITCODE' });
      assert.equal(await tab.run(command), ok('3\n'));
    });

    it("a failure of its own after a program's", async () => {
      await fail();
      assert.match(await tab.run('cd no-such-folder'), /\[exit code: [12]\]$/);
    });

    it('gives back any text that printf prints, in any pieces', () => {
      const character = fc.oneof(
        fc.constantFrom(...'\t\n %\\\'"$!'),
        fc.string({ unit: 'grapheme' }),
      );
      const text = fc.array(character, { maxLength: 80, size: 'max' }).map((all) => all.join(''));
      const property = fc.asyncProperty(
        text,
        fc.integer({ min: 1, max: 60 }),
        async (all, size) => {
          const bytes = [...Buffer.from(`${all}\n`)].map(
            (byte) => `\\${byte.toString(8).padStart(3, '0')}`,
          );
          const pieces = bytes.join('').match(new RegExp(`.{1,${4 * size}}`, 'g'));
          const script = pieces.map((piece) => `printf "${piece}"`).join('\n');
          assert.equal(await tab.run(`sh -c '${script}'`), ok(`${all}\n`));
        },
      );
      return fc.assert(property, { seed: 3, numRuns: 15, endOnFailure: true });
    });

    it('keeps cd and export', async () => {
      const folder = scratch({}, "it's here");
      await tab.run(`cd "${folder}"; ${pick('export KEPT=yes', { pwsh: '$env:KEPT = "yes"' })}`);
      assert.equal(await tab.run("sh -c 'echo $KEPT'; /bin/pwd"), ok(`yes\n${folder}\n`));
    });

    it('keeps the start and the end of long output', async () => {
      const result = await tab.run('seq 1 20000');
      assert.match(result, /^1\n2\n[^]*\n1000\n\[output truncated: 18000 lines .*\n19001\n/);
      assert.match(result, /\n20000\n\[exit code: 0\]$/);
      assert.equal(await tab.read({ lines: 2, offset: 1 }), '19998\n19999');
    });

    it('says when a command asks, refuses another, and takes the answer', async () => {
      assert.match(await tab.run(`${ask}; echo "hi $name"`), /^Name\? *\n\[WAITING FOR INPUT/);
      assert.match(await tab.read({ lines: 1 }), /^Name\?/);
      assert.match(await tab.refusal('echo no'), /busy.*read/i);
      await tab.send('Ada');
      assert.match(await tab.wait(), /hi Ada\n\[exit code: 0\]$/);
    });

    it('shows a full-screen program', async () => {
      const screen = await tab.run('seq 1 500 | less');
      assert.match(screen, /^1\n2\n3\n[^]*\[WAITING FOR INPUT/);
      await tab.send('q', { add_newline: false });
      assert.match(await tab.wait(), /\[exit code: 0\]$/);
    });

    it('ends input at a spelled Ctrl+D', async () => {
      // PowerShell keeps for itself what is typed before the program has started.
      await tab.run('wc -l', { wait: shell === 'pwsh' });
      await tab.send('a');
      await tab.send('\\x04');
      assert.equal(await tab.wait(), ok('a\n1\n'));
    });

    it('stops a whole script at Ctrl+C', async () => {
      // PowerShell itself may go on, if a program dies of the key before its own handler has run.
      const long = pick('sh -c "echo started; exec sleep 60"', {
        pwsh: 'echo started; Start-Sleep 60',
      });
      await tab.run(`${long}\necho survived`, { wait: false });
      assert.match(await tab.wait({ until: 'started' }), /^started\n\[STILL RUNNING/);
      await tab.send('\\x03');
      assert.match(await tab.wait(), /^(\^C)?\s*\[exit code: 130\]$/);
    });

    it('delivers steady output once, across a timeout and waits', async () => {
      const stop = gate();
      const script = `n=0; until [ -e ${stop.file} ]; do n=$((n+1)); echo line $n; sleep 0.01; done; echo end $n`;
      const results = [await tab.run(`sh -c '${script}'`, { timeout_ms: 300 })];
      results.push(await tab.wait({ until: 'line' }));
      assert.ok(results.every((result) => result.includes('[STILL RUNNING')));
      stop.open();
      results.push(await tab.wait());
      assert.match(results.at(-1), /^end \d+\n\[exit code: 0\]$/m);
      const lines = results.join('\n').match(/^(line|end) \d+$/gm);
      const count = Number(lines.pop().slice('end '.length));
      assert.deepEqual(
        lines,
        Array.from({ length: count }, (_, index) => `line ${index + 1}`),
      );
      assert.equal(await tab.wait(), ok(''));
    });

    it("ends at a trailing &, and puts the job's output in the buffer", async () => {
      const stop = gate();
      assert.match(await tab.run(`sh -c '${stop.wait}; echo late' &`), /\[exit code: 0\]$/);
      stop.open();
      // PowerShell's jobs never print by themselves.
      if (shell === 'pwsh') await tab.run('Get-Job | Receive-Job -Wait');
      await until('the late line', async () => /late$/m.test(await tab.read()));
    });

    it('is busy with a line that was typed in, and clears a half-typed one', async () => {
      await tab.send("sh -c 'echo typed-$((1+1)); exec sleep 60'");
      await tab.wait({ until: 'typed-2' });
      assert.match(await tab.refusal('echo no'), /busy.*sleep 60/);
      await tab.send('\x03');
      assert.match(await tab.wait(), /\[exit code: 130\]$/);
      await tab.send('echo half', { add_newline: false });
      assert.equal(await tab.run('echo whole'), ok('whole\n'));
    });

    if (shell !== 'pwsh') {
      it("takes a job's output at the prompt for nobody's line", async () => {
        await tab.run("sh -c 'sleep 0.3; printf late-$((1+1)); sleep 1' &");
        await until('its output', async () => (await tab.read()).includes('late-2'));
        assert.match(await tab.run('wait'), /\[exit code: 0\]$/);
      });
    }

    it('answers a query for the cursor once', async () => {
      const query = String.raw`stty raw -echo; printf "\033[6n"; stty min 1 time 5; dd bs=99 count=1 2>/dev/null | tr -cd R; stty min 0; dd bs=99 count=1 2>/dev/null; stty sane`;
      // For half a second it truly waits for input, which would end a call that follows it.
      const end = gate();
      await tab.run(`sh -c '${query}; touch ${end.file}'`, { wait: false });
      await until('its end', () => fs.existsSync(end.file));
      assert.equal(await tab.wait(), ok('R\n'));
    });

    it('survives any state that a command leaves', () =>
      withSibling(async (other) => {
        const path = (await other.run('printenv PATH')).split('\n')[0];
        for (const [name, posix, others] of STATES) {
          if (pick(posix, others) === null) continue;
          assert.match(await other.run(pick(posix, others)), /\[exit code: \d+\]$/, name);
          assert.equal(
            await other.run(pick('echo fine; false', { pwsh: 'echo fine; /bin/false' })),
            'fine\n[exit code: 1]',
            name,
          );
          await other.run('/bin/sh -c "echo started; exec /bin/sleep 60"', { wait: false });
          await other.wait({ until: 'started' });
          await other.send('\x03');
          assert.match(await other.wait(), /\[exit code: 130\]$/, name);
          await other.run(`${pick('export ', { pwsh: '$env:' })}PATH='${path}'`);
        }
      }));

    if (shell !== 'fish' && shell !== 'pwsh') {
      it('stops at a failure under set -e', () =>
        withSibling(async (other) => {
          const result = await other.run('set -e; echo a\nsh -c "exit 6"\necho b');
          assert.match(result, /^a\n(\[the shell exited.*\n)?\[exit code: 6\]$/);
          if (/bash|zsh/.test(shell)) assert.equal(await other.run('echo on'), ok('on\n'));
        }));
    }

    it('reports exit', () =>
      withSibling(async (other) => {
        assert.match(await other.run('echo bye; exit 7'), /^bye\n[^]*\[exit code: 7\]$/);
      }));

    it('does not call a killed shell a success', () =>
      withSibling(async (other) => {
        const result = await other.run("sh -c 'kill -9 $PPID'");
        assert.match(result, /(no exit code|exit code: 137)\]$/);
      }));

    it('reports exec, and ends what the shell left running', () =>
      withSibling(async (other) => {
        const stray = parseInt(await other.run("sh -c 'nohup sleep 60 >/dev/null 2>&1 & echo $!'"));
        const result = await other.run("exec sh -c 'echo last; exit 8'");
        assert.match(result, /^last\n\[the shell exited.*\n\[exit code: 8\]$/);
        assert.match(await other.refusal('true'), /has closed/);
        await until('the stray to end', () => !isAlive(stray));
      }));

    it('waits for a slow rc file', () =>
      withSibling(async (other) => assert.equal(await other.run('echo up'), ok('up\n')), {
        SLOW_RC: '1.5',
      }));

    it("leaves an rc file's question to the agent", async () => {
      const env = { ...tab.options.env, ASKING_RC: '1' };
      const other = await Tab.open(tab.agent, {
        shell: tab.options.shell,
        engine: engine.replace('shell', 'auto'),
        env,
      });
      assert.match(await other.run('echo "got $RC_ANSWER"'), /Update now\?[^]*\[WAITING FOR INPUT/);
      await other.send('n');
      assert.equal(await other.wait(), ok('got n\n'));
      await other.close();
    });
  });
}
