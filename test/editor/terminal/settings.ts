import assert from 'node:assert/strict';
import { until } from '../../rig/support';
import { ok, Tab } from './shells';

export function describeSettings(context) {
  describe('settings', () => {
    let tab;
    const set = (values) =>
      context.window.configure(
        Object.fromEntries(
          Object.entries(values).map(([key, value]) => [`vscode-mcp.${key}`, value]),
        ),
      );
    const withSetting = async (key, value, test, restored = null) => {
      await set({ [key]: value });
      await test().finally(() => set({ [key]: restored }));
    };
    const engineOf = async ({ name }) =>
      new RegExp(`^${name} \\[(.*?)\\]`, 'm').exec(await context.agent.text('terminal_list'))[1];
    beforeEach(async () => {
      tab = await Tab.open(context.agent, { shell: 'dash' });
    });
    afterEach(() => tab.close());

    it('terminalEngine puts bash on a pty', () =>
      withSetting('terminalEngine', 'force-fallback', async () => {
        const forced = await Tab.open(context.agent, { shell: 'bash' });
        assert.equal(await engineOf(forced), 'no shell-integration');
        await forced.close();
      }));

    it("applies the editor's terminal variables alike on both engines", async () => {
      const key = 'terminal.integrated.env.linux';
      const variables = { SOURCES: '${workspaceFolder}${/}src:${env:HOME}', LANG: null };
      await context.window.configure({
        [key]: variables,
        'terminal.integrated.detectLocale': 'off',
      });
      try {
        for (const engine of ['shell', 'pty']) {
          const opened = await Tab.open(context.agent, { shell: 'bash', engine });
          assert.equal(
            await opened.run('echo "$SOURCES ${LANG-unset}"'),
            ok(`${context.window.folder}/src:${context.window.editor.home} unset\n`),
          );
          await opened.close();
        }
      } finally {
        await context.window.configure({ [key]: null, 'terminal.integrated.detectLocale': null });
      }
    });

    it("keeps one terminal's pty from the shell of the next", async () => {
      const next = await tab.sibling();
      assert.equal(await next.run('ls -l /proc/$$/fd | grep -c ptmx'), '0\n[exit code: 1]');
      await next.close();
    });

    it('leaves the editor nothing of a closed pty terminal to keep', async () => {
      const next = await tab.sibling();
      await context.window.run((vscode, name, { state }) => {
        const { creationOptions } = vscode.window.terminals.find((each) => each.name === name);
        state.pty = new WeakRef(creationOptions.pty);
      }, next.name);
      await next.close();
      await until('it to be collected', () =>
        context.window.run((_vscode, _arg, { require, state }) => {
          // This collects the garbage.
          require('node:v8').queryObjects(WeakRef, { format: 'count' });
          return state.pty.deref() === undefined;
        }),
      );
    });

    it('outputBufferLines bounds the buffer and a result', () =>
      withSetting('outputBufferLines', 4, async () => {
        assert.equal(await tab.run('seq 4'), ok('1\n2\n3\n4\n'));
        assert.match(await tab.run('seq 5'), /^1\n2\n\[output truncated: 1 line.*\n4\n5\n/);
        assert.equal(await tab.read(), '2\n3\n4\n5');
      }));

    it('terminalRunTimeoutMs and terminalWaitTimeoutMs end the waits', async () => {
      await withSetting('terminalRunTimeoutMs', 100, async () => {
        assert.match(await tab.call('run', { command: 'sleep 60' }), /STILL RUNNING.* 0\.1s/);
      });
      await withSetting('terminalWaitTimeoutMs', 200, async () => {
        assert.match(await tab.call('wait'), /STILL RUNNING.* 0\.2s/);
      });
    });

    it('shellReadDrainMs is how long a typed command gets to end', async () => {
      await tab.send('sleep 3');
      assert.match(await tab.refusal('echo next'), /busy/);
      await withSetting('shellReadDrainMs', 30_000, async () => {
        assert.equal(await tab.run('echo next'), ok('next\n'));
      });
    });

    it('shellStartBindMs withdraws a command that the shell does not take', async () => {
      const pid = parseInt(await tab.run('echo $$'));
      await withSetting('shellStartBindMs', 100, async () => {
        process.kill(pid, 'SIGSTOP');
        assert.match(await tab.refusal('ran=yes'), /not run.*within 100 ms/);
      }).finally(() => process.kill(pid, 'SIGCONT'));
      assert.equal(await tab.run('echo "ran=${ran-no}"'), ok('ran=no\n'));
    });

    it('terminalCreateWarmupMs gives up on a slow shell integration', () =>
      withSetting(
        'terminalCreateWarmupMs',
        200,
        async () => {
          const slow = await Tab.open(context.agent, { shell: 'bash', env: { SLOW_RC: '1' } });
          assert.equal(await engineOf(slow), 'no shell-integration');
          assert.equal(await slow.run('echo up'), ok('up\n'));
          await slow.close();
        },
        30_000,
      ));
  });
}
