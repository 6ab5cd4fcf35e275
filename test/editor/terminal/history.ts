import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { prerequisite, scratch, until } from '../../rig/support';
import { HOME_FILES } from './shells';

export function describeHistory(context, shell = 'bash') {
  describe(`the person's own commands, in ${shell}`, () => {
    const history = (input = {}) => context.agent.text('terminal_history', input);
    const share = (value) => context.window.configure({ 'vscode-mcp.shareTerminals': value });
    const tab = (action, text = '') =>
      context.window.run(
        (_vscode, [action, text], { state }) => void state.own[action](text),
        [action, text],
      );

    /** Enters a line, and waits until the editor has seen it end. */
    const enter = (line) =>
      context.window.run(
        ({ window }, line, { state }) =>
          new Promise((resolve) => {
            const listener = window.onDidEndTerminalShellExecution(({ terminal, execution }) => {
              if (terminal !== state.own || !execution.commandLine.value) return;
              listener.dispose();
              resolve(undefined);
            });
            state.own.sendText(line);
          }),
        line,
      );

    before(async () => {
      // This shell does write a history, which the agents' must not.
      const options = {
        shellPath: execFileSync('which', [shell], { encoding: 'utf8' }).trim(),
        env: { HOME: scratch(HOME_FILES, 'home') },
      };
      await context.window.run((vscode, options, { state }) => {
        (state.own = vscode.window.createTerminal(options)).show();
      }, options);
      await until('its shell integration', () =>
        context.window.run((_vscode, _arg, { state }) => !!state.own.shellIntegration),
      );
    });
    after(async () => {
      await tab('dispose');
      await share(null);
    });

    const agreed = prerequisite(async () => {
      await enter('echo secret');
      const denied = context.agent.error('terminal_history');
      await context.window.notification('asks to read your own terminals').waitFor();
      await context.window.screenshot('terminal-history-request');
      await context.window.answer('asks to read your own terminals', 'Deny');
      assert.match(await denied, /they have declined/);
      assert.match(await context.agent.error('terminal_history'), /they have declined/);

      await share('never');
      assert.match(await context.agent.error('terminal_history'), /"never"/);
      await share(null);
      await enter('ls just-failed');
      const allowed = history();
      await context.window.answer('asks to read your own terminals', 'Allow');
      assert.match(await allowed, /^\[terminal .*\n\$ ls just-failed\n.*No such file/);
    });
    it('are shared only once they agree, from before that, and a refusal forgets them', agreed);

    it("come with directory, plain output and exit code, and without an agent's", async () => {
      await agreed();
      await enter('cd src');
      await context.agent.text('terminal_run', { command: 'echo agent' });
      await enter(String.raw`sh -c 'printf "\033[31m10%%\r100%%\033[0m\nfailed\n"; exit 3'`);
      const text = await history();
      assert.doesNotMatch(text, /secret|agent/);
      const [, name] = /^\[terminal "(.+?)"/.exec(text);
      assert.match(
        await history({ last: 1, terminal_name: name }),
        /^\[terminal .*, in \S+src, ended \d+ s ago\]\n\$ sh -c .*\n100%\nfailed\n(from the hook\n)?\[exit code: 3\]$/,
      );
      assert.match(
        await context.agent.error('terminal_history', { terminal_name: 'x' }),
        /Theirs are: /,
      );
      await context.agent.text('terminal_close');
    });

    it('keep both ends of a flood, and give the output so far of a server', async () => {
      await agreed();
      await enter('seq 40000');
      assert.match(
        await history({ last: 1 }),
        /\n1\n2\n[^]*\[output truncated[^]*\n40000\n(from the hook\n)?\[exit code: 0\]$/,
      );
      await tab('sendText', 'echo listening; sleep 60');
      await until('its output', async () =>
        /\nlistening\n\[STILL RUNNING/.test(await history({ last: 1 })),
      );
    });

    it('are forgotten when the sharing stops', async () => {
      await agreed();
      await context.window.command('vscode-mcp.stopSharingTerminals');
      await context.agent.error('terminal_history');
      await share('always');
      assert.match(await history(), /^No command has been recorded/);
    });
  });
}
