import assert from 'node:assert/strict';
import path from 'node:path';
import { condaPackage, npmPackage } from '../../../scripts/lib/programs';
import { HOME_FILES, ok, Tab } from '../../editor/terminal/shells';
import { useEditor } from '../../editor/terminal/start';
import { scratch, writeFiles } from '../../rig/support';

describe("terminals, with people's own programs", () => {
  let python, vitest;
  before(function () {
    this.timeout(900_000);
    python = path.join(condaPackage('python', '3.13'), 'bin/python');
    vitest = path.join(npmPackage('vitest', '3.2.4').bin, 'vitest');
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
