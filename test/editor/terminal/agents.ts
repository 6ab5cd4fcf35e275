import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { until } from '../../rig/support';
import { gate, ok, Tab } from './shells';

export function describeAgents(context) {
  describe('for agents', () => {
    const list = () => context.agent.text('terminal_list');
    const openPty = (options = {}) => Tab.open(context.agent, { engine: 'pty', ...options });
    afterEach(async () => {
      for (const [, terminal_name] of (await list()).matchAll(/^(\S+) \[/gm)) {
        await context.agent.text('terminal_close', { terminal_name });
      }
    });

    it('names and lists terminals, and tells each which window it is in', async () => {
      const first = await Tab.open(context.agent, { name_prefix: 'web', cwd: 'src' });
      const second = await Tab.open(context.agent, { name_prefix: 'web', shell: 'dash' });
      for (const tab of [first, second]) {
        assert.equal(await tab.run('echo $VSMCP_PORT'), ok(`${context.window.record.port}\n`));
      }
      assert.equal(await first.run('pwd'), ok(`${context.window.folder}/src\n`));
      await second.run('sleep 60', { wait: false });
      assert.equal(
        await list(),
        'web [shell-integration] idle\nweb_1 [no shell-integration] running: sleep 60',
      );
    });

    it('says what would work', async () => {
      await openPty({ name_prefix: 'there' });
      const create = (args) =>
        context.agent.error('terminal_create', { name_prefix: 'x', ...args });
      const missing = { terminal_name: 'nope', command: 'true' };
      assert.match(await context.agent.error('terminal_run', missing), /"nope".*Terminals: there/);
      assert.match(await create({ shell: '/no/shell' }), /not found.*bash.*dash/);
      assert.match(await create({ shell: '/bin/ls' }), /not a supported shell.*bash/);
      assert.match(await create({ shell: 'dash', engine: 'shell' }), /"auto" or "pty"/);
      assert.ok((await create({ cwd: 'nowhere' })).includes(`such as ${context.window.folder}`));
      assert.equal(await list(), 'there [no shell-integration] idle');
    });

    it("keeps an agent's unnamed runs together, and apart from another's", async () => {
      const [one, two] = [await context.window.connect(), await context.window.connect()];
      const run = (agent, command) => agent.text('terminal_run', { command });
      await run(one, 'cd src; mine=1');
      assert.equal(await run(two, 'echo "$mine$PWD"'), ok(`${context.window.folder}\n`));

      const stop = gate();
      const first = run(one, `${stop.wait}; echo "first $mine"`);
      await until('the first to run', async () => (await list()).includes('running'));
      assert.equal(await run(one, 'echo "second $mine${PWD##*/}"'), ok('second src\n'));
      stop.open();
      assert.equal(await first, ok('first 1\n'));
      assert.equal(await run(one, 'echo $mine'), ok('1\n'));

      await one.transport.terminateSession();
      await until("the first agent's to close", async () => !(await list()).includes('\n'));
    });

    it("leaves an ended agent's terminal open for a job that it started", async () => {
      const [busy, idle] = await Promise.all(
        ['busy', 'idle'].map((name) => context.window.connect({ name })),
      );
      await busy.text('terminal_run', { command: '(sleep 60 >/dev/null 2>&1 &)' });
      await idle.text('terminal_run', { command: 'true' });
      for (const agent of [busy, idle]) await agent.transport.terminateSession();
      await until('the idle one to close', async () => !/^idle /m.test(await list()));
      assert.match(await list(), /^busy /);
    });

    it('reports the latest line, and interrupts a run that is cancelled', async () => {
      const tab = await openPty();
      const abort = new AbortController();
      const onprogress = ({ message }) => message === 'step 2' && abort.abort();
      const options = { signal: abort.signal, onprogress };
      await assert.rejects(tab.run('echo step 1; echo step 2; sleep 60', {}, options));
      assert.match(await tab.wait(), /^step 1\nstep 2\n[^]*\[exit code: 130\]$/);
    });

    it('lets a command go on after a cancelled wait or a lost connection', async () => {
      const tab = await openPty();
      const stop = gate();
      const lost = await context.window.connect();
      const command = `echo one; ${stop.wait}; echo two`;
      const call = lost.call('terminal_run', { terminal_name: tab.name, command });
      await until('it to start', async () => (await tab.read()).includes('one'));
      await Promise.all([assert.rejects(call), lost.close()]);
      const abort = new AbortController();
      await assert.rejects(tab.wait({}, { signal: abort.signal, onprogress: () => abort.abort() }));
      assert.match(await tab.refusal('true'), /busy/);
      stop.open();
      assert.equal(await tab.wait(), ok('one\ntwo\n'));
    });

    it('knows a prompt of Node from a server that also reads keys', async () => {
      const tab = await openPty();
      const node = `${process.execPath} -e 'process.stdin.once("data", () => process.exit());`;
      assert.match(await tab.run(`${node} console.log("Go on")'`), /^Go on\n\[WAITING FOR INPUT/);
      await tab.send('');
      await tab.wait();
      const server = `${node} net.createServer().listen(0, "127.0.0.1"); console.log("up")'`;
      assert.match(await tab.run(server, { timeout_ms: 2500 }), /\[STILL RUNNING/);
    });

    it('keeps command files private, and removes them', async () => {
      const tab = await openPty();
      const folder = path.dirname((await tab.run('echo "$VSMCP_RUN"')).split('\n')[0]);
      const mode = (name) => fs.statSync(path.join(folder, name)).mode & 0o777;
      assert.deepEqual(fs.readdirSync(folder).sort(), ['bashrc', 'history', 'setup', 'started']);
      assert.deepEqual(['.', 'setup'].map(mode), [0o700, 0o600]);
      await tab.close();
      assert.equal(fs.existsSync(folder), false);
    });

    it('takes a command after a typed line has replaced the prompt', async () => {
      const tab = await openPty({ shell: 'dash' });
      await tab.send("PS1='> '");
      assert.equal(await tab.run('echo back'), ok('back\n'));
    });

    it('takes a command up to its limit', async () => {
      const tab = await openPty();
      const command = (length) => `: ${'x'.repeat(length - 2)}`;
      assert.equal(await tab.run(command(1_000_000)), ok(''));
      assert.match(await tab.refusal(command(1_000_001)), /command.*1000000/);
    });

    it('types text up to its limit', async () => {
      const tab = await openPty();
      const lines = `${'x'.repeat(99)}\n`.repeat(1000);
      await tab.run('stty -echo; echo ready; head -c 100000 | wc -c', { wait: false });
      await tab.wait({ until: 'ready' });
      const tooLong = { terminal_name: tab.name, text: `${lines}x` };
      assert.match(await tab.agent.error('terminal_send_text', tooLong), /text.*100000/);
      await tab.send(lines);
      assert.equal(await tab.wait(), ok('100000\n'));
    });

    it('acts on the terminal and in the directory that were approved, and on no other', async () => {
      const { agent, window } = context;
      const [first, second] = [await openPty(), await openPty()];
      await first.send('cd src');
      await first.wait();
      await second.read();
      await window.configure({ 'vscode-mcp.approvalMode': 'ask' });
      try {
        const denied = first.refusal('echo denied');
        await window.answer('echo denied', 'Deny');
        await denied;
        const closing = agent.text('terminal_close');
        await window.notification(second.name).waitFor();
        await first.read();
        await window.answer(second.name, 'Allow');
        assert.equal(await closing, `Closed terminal "${second.name}".`);

        const moved = first.refusal('echo moved');
        await window.notification('echo moved').waitFor();
        await window.run((vscode, name) => {
          vscode.window.terminals.find((tab) => tab.name === name).sendText('cd ..; echo "$PWD"');
        }, first.name);
        await until('the move', async () => (await first.read()).endsWith(window.folder));
        await first.wait();
        await window.answer('echo moved', 'Allow');
        assert.match(await moved, /was not run.* has moved from .*src to/);
      } finally {
        await window.configure({ 'vscode-mcp.approvalMode': 'auto' });
      }
    });

    it('gives the shell no answer that was allowed for a program which has since ended', async () => {
      const { agent, window } = context;
      const [tab, stop] = [await openPty(), gate()];
      await tab.run(stop.wait, { wait: false });
      await window.configure({ 'vscode-mcp.approvalMode': 'ask' });
      try {
        const sent = agent.error('terminal_send_text', { text: 'yes' });
        await window.notification(tab.name).waitFor();
        stop.open();
        await tab.wait();
        await window.answer(tab.name, 'Allow');
        assert.match(await sent, /Nothing was sent.* has finished its command/);
      } finally {
        await window.configure({ 'vscode-mcp.approvalMode': 'auto' });
      }
    });

    it('clears the buffer, and still has the output of a shell that exited', async () => {
      const tab = await openPty();
      await tab.run('echo old');
      await tab.call('clear_buffer');
      await tab.run('echo new; exit 2');
      assert.equal(await tab.read(), 'new');
    });
  });
}
