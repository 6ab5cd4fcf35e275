import assert from 'node:assert/strict';
import { until } from '../../rig/support';
import { ok, Tab } from './shells';

export function describePerson(context) {
  const inTab = (name, action, text = '') =>
    context.window.run(
      (vscode, [name, action, text]) => {
        const tab = vscode.window.terminals.find((each) => each.name === name);
        return action === 'sendText' ? tab.sendText(text) : tab[action]();
      },
      [name, action, text],
    );
  const shown = async () => {
    const rows = context.window.page.locator('.terminal-wrapper.active .xterm-rows');
    return (await rows.filter({ visible: true }).allInnerTexts()).join().replaceAll('\xa0', ' ');
  };
  const focusIn = (selector) =>
    context.window.page.evaluate((query) => !!document.activeElement.closest(query), selector);
  const type = async (name, text) => {
    await inTab(name, 'show');
    await until('the focus', () => focusIn('.xterm'));
    await context.window.page.keyboard.type(text);
  };

  for (const engine of ['shell', 'pty']) {
    describe(`for the person, on the ${engine} engine`, () => {
      let tab;
      before(async () => {
        await context.window.run(async (vscode) => {
          const [folder] = vscode.workspace.workspaceFolders;
          await vscode.window.showTextDocument(vscode.Uri.joinPath(folder.uri, 'src/a.txt'));
        });
        await until('the focus', () => focusIn('.monaco-editor'));
        tab = await Tab.open(context.agent, { name_prefix: `build-${engine}`, engine });
      });

      it('shows the real command, and leaves the keyboard alone', async () => {
        await tab.run('echo "built $((6 * 7))" && ls');
        await until('the output', async () => /built 42[^]*custom>/.test(await shown()));
        await context.window.screenshot(`terminal-${engine}`);
        assert.match(await shown(), /\$ echo "built \$\(\(6 \* 7\)\)" && ls/);
        assert.doesNotMatch(await shown(), /vsmcp_|vscode-mcp-terminal/i);
        assert.ok(await focusIn('.monaco-editor'));
      });

      it('follows the size of the tab', async () => {
        const columns = async () => parseInt(await tab.run('tput cols'));
        const wide = await columns();
        await context.window.page.setViewportSize({ width: 900, height: 800 });
        await until('fewer columns', async () => (await columns()) < wide);
        await context.window.page.setViewportSize({ width: 1280, height: 800 });
      });

      it('takes their answer to a prompt', async () => {
        await tab.run('read word; echo "got $word"', { wait: false });
        await type(tab.name, 'yes\n');
        await until('the answer', async () => (await tab.read()).includes('got yes'));
        assert.equal(await tab.wait(), ok('yes\ngot yes\n'));
      });

      it('is busy while their command runs', async () => {
        await type(tab.name, 'echo theirs-$((1 + 1)); sleep 60\n');
        await until('their output', async () => (await tab.read()).includes('theirs-2'));
        assert.match(await tab.refusal('echo no'), /busy.*sleep 60/);
        await context.window.page.keyboard.press('Control+C');
        await until('the end', async () => (await tab.wait()).endsWith('[exit code: 130]'));
      });

      it('ends the call when they close the tab', async () => {
        await tab.run('sleep 60', { wait: false });
        const waiting = tab.wait();
        await inTab(tab.name, 'dispose');
        assert.match(await waiting, /was closed before the command ended, no exit code\]$/);
      });

      it('is not misled by an extension that types into new terminals', async () => {
        await context.window.run((vscode) => {
          const listener = vscode.window.onDidOpenTerminal((opened) => {
            listener.dispose();
            opened.sendText('sleep 0.3; echo activated; false');
          });
        });
        const other = await tab.sibling();
        assert.equal(await other.run('echo mine'), ok('mine\n'));
        await other.close();
      });
    });
  }

  describe("with the person's own terminal showing", () => {
    it('leaves it in front, with the keyboard', async () => {
      await context.window.run((vscode) => {
        // With a history of its own, so that only ours could change the person's.
        vscode.window.createTerminal({ name: 'mine', env: { HISTFILE: '/dev/null' } });
      });
      await type('mine', 'echo still-');
      const tab = await Tab.open(context.agent, {});
      await tab.run('true');
      await context.window.page.keyboard.type('$((1 + 1))\n');
      await until('their line to run', async () => (await shown()).includes('still-2'));
      await tab.close();
    });
  });
}
