import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../rig/support';
import { Person } from '../../rig/person';
import { gate, ok, Tab } from './shells';

export function describePerson(context) {
  const inTab = (name, action, text = '') =>
    context.window.run(
      (vscode, [name, action, text]) => {
        const tab = vscode.window.terminals.find((each) => each.name.split(' ')[0] === name);
        return action === 'sendText' ? tab.sendText(text) : tab[action]();
      },
      [name, action, text],
    );
  const closeAll = async () => {
    await context.window.run((vscode) => vscode.window.terminals.forEach((tab) => tab.dispose()));
    await until('no terminal', () => context.window.run((vscode) => !vscode.window.terminals[0]));
  };
  const shown = async () => {
    const rows = context.window.page.locator('.terminal-wrapper.active .xterm-rows');
    return (await rows.filter({ visible: true }).allInnerTexts()).join().replaceAll('\xa0', ' ');
  };
  const focusIn = (selector) =>
    context.window.page.evaluate((query) => !!document.activeElement.closest(query), selector);
  const type = async (name, text) => {
    await context.window.page.evaluate(() => (document.activeElement as HTMLElement).blur());
    await inTab(name, 'show');
    await until('the focus', () => focusIn('.xterm'));
    await context.window.page.keyboard.type(text, { delay: 20 });
  };

  for (const engine of ['shell', 'pty']) {
    describe(`for the person, on the ${engine} engine`, () => {
      let tab;
      before(async () => {
        await closeAll();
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

      it('keeps the line that they have half typed, and is free again once they erase it', async () => {
        await type(tab.name, 'echo half');
        await until('their line', async () => (await shown()).includes('echo half'));
        assert.match(await tab.refusal('echo no'), /user is typing in terminal/);
        const keys = { terminal_name: tab.name, text: 'echo no' };
        assert.match(await context.agent.error('terminal_send_text', keys), /user is typing/);
        await context.window.page.keyboard.type('-$((1 + 1))\n');
        await until('their line to run', async () => (await tab.read()).includes('half-2'));
        await tab.wait();

        await context.window.page.keyboard.type('oops');
        await until('their line', async () => (await shown()).includes('oops'));
        await context.window.page.keyboard.press('Control+u');
        await until('an empty line', async () => !(await shown()).includes('oops'));
        assert.equal(await tab.run('echo mine'), ok('mine\n'));
      });

      it('keeps what they typed ahead during a command', async () => {
        const stop = gate();
        await tab.run(stop.wait, { wait: false });
        await type(tab.name, 'echo ahead');
        await until('their keys', async () => (await shown()).includes('echo ahead'));
        stop.open();
        await tab.wait();
        await until('the prompt', async () => (await shown()).includes('custom> echo ahead'));
        assert.match(await tab.refusal('echo no'), /user is typing/);
        await context.window.page.keyboard.press('Control+u');
        await until('an empty line', async () => !(await shown()).includes('custom> echo ahead'));
      });

      it('keeps the first keys that they type ahead, from a command that follows at once', async () => {
        const fresh = await tab.sibling();
        const stop = gate();
        await fresh.run(stop.wait, { wait: false });
        await type(fresh.name, 'echo first');
        await until('their keys', async () => (await shown()).includes('echo first'));
        const refusal = fresh.wait().then(() => fresh.refusal('echo no'));
        stop.open();
        assert.match(await refusal, /user is typing/);
        await context.window.page.keyboard.type('-$((1 + 1))\n');
        await until('their line to run', async () => (await shown()).includes('first-2'));
        await inTab(fresh.name, 'dispose');
      });

      it('keeps their keys while they answer a prompt and other terminals come and go', async () => {
        const person = new Person(context.window);
        await person.sitInTerminal((command) =>
          tab.run(command, { wait: false }).then(() => tab.name),
        );
        await person.typeThrough(async () => (await tab.sibling()).close());
        await context.window.page.keyboard.press('Control+C');
        await tab.wait();
        await tab.run('stty icanon');
      });

      it('shows on the tab and in the status bar that it waits for input', async () => {
        const { page } = context.window;
        const other = await tab.sibling();
        await other.run('read -p "Name? " name', { wait: false });
        const item = page.locator('.statusbar-item', { hasText: `${other.name} waits for input` });
        const row = page.locator('.terminal-tabs-entry', { hasText: other.name });
        const sign = row.locator('.codicon-alert').or(row.getByText('waits for input'));
        const badged = page.locator(
          '.terminal-tabs-entry:has([class*=monaco-decoration-itemBadge])',
        );
        await Promise.all([item, sign, badged].map((each) => each.waitFor()));
        assert.ok((await badged.innerText()).includes(other.name));
        await context.window.screenshot(`terminal-waiting-${engine}`);
        await item.click();
        await until('its prompt', async () => (await shown()).includes('Name?'));
        await until('the focus', () => focusIn('.xterm'));
        await page.keyboard.type('me\n');
        await Promise.all([item, sign, badged].map((each) => each.waitFor({ state: 'detached' })));
        assert.equal(await other.wait(), ok('Name? me\n'));
        await other.close();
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

      it('leaves no shell behind a tab that is closed as it opens', async () => {
        for (const name of ['doomed1', 'doomed2', 'doomed3', 'doomed4', 'doomed5']) {
          await context.window.run((vscode, name) => {
            const find = () => vscode.window.terminals.find((each) => each.name === name);
            const close = () => (find() ? find().dispose() : setImmediate(close));
            close();
          }, name);
          await context.agent.call('terminal_create', { name_prefix: name, engine });
        }
        const listed = async () => (await context.agent.text('terminal_list')).includes('doomed');
        await until('the terminals to go', async () => !(await listed()));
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

  describe('when the person closes a tab whose shell is starting', () => {
    it('tells the agent, and opens no other', async () => {
      await closeAll();
      const request = { name_prefix: 'unwanted', env: { SLOW_RC: '20' } };
      const refusal = context.agent.error('terminal_create', request);
      await context.window.page.locator('.terminal-wrapper.active .xterm-rows').waitFor();
      await context.window.command('workbench.action.terminal.kill');
      assert.match(await refusal, /^The user closed terminal "unwanted" as it started/);
      await until('no terminal', () => context.window.run((vscode) => !vscode.window.terminals[0]));
    });
  });

  describe('when the window is slow to open a pty tab', () => {
    it('still shows on the tab that it waits for input', async () => {
      await closeAll();
      const first = await Tab.open(context.agent, { name_prefix: 'late', engine: 'pty' });
      const late = await context.window.whileStuck(async () => {
        const tab = await first.sibling();
        await tab.run('read -p "Name? " name', { wait: false });
        // We look for a waiting command each second.
        await sleep(3000);
        return tab;
      });
      const row = context.window.page.locator('.terminal-tabs-entry', { hasText: late.name });
      await row.getByText('waits for input').waitFor();
    });
  });

  describe("in an agent's unnamed terminal", () => {
    it('moves the agent to another, and leaves theirs open when it ends', async () => {
      await closeAll();
      const agent = await context.window.connect({ name: 'Ada Bot' });
      const run = (command) => agent.text('terminal_run', { command });
      const list = () => context.agent.text('terminal_list');
      await run('cd src');
      await type('Ada-Bot', 'echo half');
      await until('their line', async () => (await shown()).includes('echo half'));
      assert.equal(await run('echo "${PWD##*/}"'), ok('src\n'));
      assert.match(await list(), /^Ada-Bot .* the user is typing in it\nAda-Bot_1 .* idle$/);
      await agent.transport.terminateSession();
      await until('the second to close', async () => !(await list()).includes('Ada-Bot_1'));

      const closing = await context.agent.text('terminal_close', { terminal_name: 'Ada-Bot' });
      assert.match(closing, /Its tab stays/);
      await context.window.page.keyboard.type('-$((1 + 1))\n');
      await until('their line to run', async () => (await shown()).includes('half-2'));
    });
  });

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
