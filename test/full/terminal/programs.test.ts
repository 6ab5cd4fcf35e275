import assert from 'node:assert/strict';
import path from 'node:path';
import { condaPackage, npmPackage } from '../../../scripts/lib/programs';
import { HOME_FILES, ok, Tab } from '../../editor/terminal/shells';
import { useEditor } from '../../editor/terminal/start';
import { scratch, writeFiles } from '../../rig/support';

const FAILED = /\[exit code: [1-9]\d*\]$/;

const POWERSHELL: [string, string | RegExp][] = [
  ['"one"; [Console]::Error.WriteLine("two")', ok('one\ntwo\n')],
  ['$kept = "é 漢 ‘x’"', ok('')],
  ['$kept # a comment', ok('é 漢 ‘x’\n')],
  ["sh -c 'exit 3'", '[exit code: 3]'],
  ['foreach ($n in 1, 2) {\n  $n\n}', ok('1\n2\n')],
  ["@'\na\t$b\n'@", ok('a\t$b\n')],
  ['Write-Host -NoNewline -ForegroundColor Red abc', ok('abc\n')],
  ['throw "broken"', /^broken\n\[exit code: 1\]$/],
  ['Get-Item no-such-file', FAILED],
  ['no-such-command', FAILED],
  ['if ($true) {', FAILED],
  ['"unclosed', FAILED],
  ['1 |', FAILED],
  ['cd src', ok('')],
  ['Split-Path -Leaf $PWD', ok('src\n')],
];

describe("terminals, with people's own programs", () => {
  let python, vitest, powershell;
  before(function () {
    this.timeout(900_000);
    python = path.join(condaPackage('python', '3.13'), 'bin/python');
    vitest = path.join(npmPackage('vitest', '3.2.4').bin, 'vitest');
    powershell = condaPackage('powershell', '7.6.6', 'pwsh');
  });
  const context = useEditor();

  for (const engine of ['shell', 'pty']) {
    describe(`on the ${engine} engine`, () => {
      it('pastes a function into Python 3.13', async () => {
        const tab = await Tab.open(context.agent, { engine });
        assert.match(await tab.run(python), />>>[^]*\[WAITING FOR INPUT/);
        await tab.send('def f(n):\n    if n:\n        return n * 2\n    return 0');
        assert.doesNotMatch(await tab.wait(), /Error/);
        await tab.send('f(21)');
        assert.match(await tab.wait({ until: '42' }), /^42$/m);
        await tab.close();
      });

      it('sees that vitest waits in watch mode', async () => {
        const cwd = scratch({ 'a.test.js': 'test("adds", () => expect(1 + 1).toBe(2));' });
        const tab = await Tab.open(context.agent, { engine, cwd });
        const result = await tab.run(`${vitest} --globals --watch`, { timeout_ms: 60_000 });
        assert.match(result, /1 passed[^]*\[WAITING FOR INPUT/);
        await tab.close();
      });

      it('drives PowerShell', async function () {
        this.timeout(180_000);
        const env = {
          DOTNET_ROOT: path.join(powershell, 'lib/dotnet'),
          DOTNET_CLI_TELEMETRY_OPTOUT: '1',
          POWERSHELL_TELEMETRY_OPTOUT: '1',
          POWERSHELL_UPDATECHECK: 'Off',
        };
        const shell = path.join(powershell, 'bin/pwsh');
        const tab = await Tab.open(context.agent, { engine, shell, env });
        for (const [command, expected] of POWERSHELL) {
          const result = await tab.run(command);
          assert.doesNotMatch(result, /__vsmcp|VSMCP_RUN/, `${command}: ${result}`);
          if (typeof expected === 'string') assert.equal(result, expected);
          else assert.match(result, expected);
        }
        assert.match(await tab.run('"hi $(Read-Host Name)"'), /Name:[^]*\[WAITING FOR INPUT/);
        await tab.send('Ada');
        assert.match(await tab.wait(), /hi Ada\n\[exit code: 0\]$/);
        await tab.run('"started"; Start-Sleep 60', { wait: false });
        await tab.wait({ until: 'started' });
        await tab.send('\x03');
        assert.match(await tab.wait(), FAILED);
        assert.match(await tab.run('exit 7'), /\[exit code: 7\]$/);
      });
    });
  }

  describe('with a .bashrc that leaves bash', () => {
    const endWith = (line) =>
      writeFiles(context.home, { '.bashrc': `${HOME_FILES['.bashrc']}${line}\n` });

    for (const [line, program] of [
      ['exec fish', 'fish'],
      ['zsh', 'zsh'],
      ['exec /usr/bin/python3 -q', '/usr/bin/python3'],
      ['exec bash --norc', 'bash'],
    ]) {
      it(`names the cause of "${line}", and leaves no terminal`, async () => {
        endWith(line);
        const error = await context.agent.error('terminal_create', {
          name_prefix: 'own',
          shell: 'bash',
        });
        assert.match(error, new RegExp(`start-up file of \\S+bash starts ${program} in its place`));
        assert.match(await context.agent.text('terminal_list'), /^No terminals/);
      });
    }

    it('goes on in the shell that it becomes', async () => {
      endWith('exec zsh');
      const input = { command: 'echo ${ZSH_VERSION:+zsh}' };
      assert.match(await context.agent.error('terminal_run', input), /Call again: .* use \S+zsh/);
      assert.equal(await context.agent.text('terminal_run', input), ok('zsh\n'));
    });
  });
});
