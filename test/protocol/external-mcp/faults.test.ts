import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { MAX_MESSAGE_BYTES } from '../../../providers/external-mcp/src/upstream/link';
import { FIXTURE, fixture, Marker } from '../../fixtures/external-mcp/servers';
import { cliPath } from '../../rig/cli';
import { isWindows, posixOnly } from '../../rig/platform';
import { slow } from '../../rig/slow';
import { isAlive, scratch, until } from '../../rig/support';
import { closeAfterEach, Harness } from './harness';

describe('external servers that fail', () => {
  closeAfterEach();

  it('starts nothing before the first request, even to show the servers', async () => {
    const marker = new Marker();
    const harness = new Harness({ a: marker.entry() });
    const { servers } = await harness.manager.inspect();
    assert.equal(servers[0].state.kind, 'off');
    await harness.manager.dispose();
    assert.deepEqual(marker.lines, []);
  });

  it('lists without a slow server, and announces its tools when they come', async () => {
    const gate = path.join(scratch(), 'gate');
    const harness = new Harness({ a: fixture(`wait-for=${gate}`), b: fixture() });
    assert.deepEqual(await harness.names(0), []);
    await harness.tool('mcp__b__echo');
    await harness.status('b', 'running');
    assert.ok(!(await harness.names()).includes('mcp__a__echo'));
    const { changes } = harness;
    fs.writeFileSync(gate, '');
    await until('the announcement', () => harness.changes > changes);
    assert.ok((await harness.names()).includes('mcp__a__echo'));
  });

  it('backs off from a crash at start, gives up, tells once and logs stderr', async () => {
    const marker = new Marker();
    const timings = { restartDelaysMs: [100, 300] };
    const harness = new Harness(
      { bad: marker.entry('crash-at-start'), ok: fixture() },
      { timings },
    );
    await harness.names();
    const said = 'no database at [here](command:workbench.action.quit)';
    assert.equal((await harness.status('bad', 'failed')).detail, `It exited with code 3.\n${said}`);
    const [first, second, third, ...more] = marker.starts.map(({ at }) => at);
    assert.ok(second - first >= 100 && third - second >= 300);
    assert.deepEqual(more, []);
    assert.deepEqual(harness.alerts, [
      `The MCP server "bad" failed. It exited with code 3. It wrote: ${said}`,
    ]);
    await harness.logged(/^\[mcp:bad\] stderr: no database/);
    assert.equal(await harness.text('mcp__ok__echo'), '{}');
  });

  it('fails a call when its server dies, does not replay it, and restarts', async () => {
    const marker = new Marker();
    const harness = new Harness({ a: marker.entry('stubborn-child') });
    const result = await harness.text('mcp__a__crash');
    assert.match(result, /^ERROR .*"a" failed\. It exited with code 7\. The call is not repeated/);
    const { pid } = await marker.started(2);
    assert.equal(await harness.text('mcp__a__pid'), String(pid));
    assert.equal(marker.lines.filter(({ crashed }) => crashed).length, 1);
    const { child: orphan } = marker.starts[0];
    // Windows cannot trace a process whose parent has ended.
    if (isWindows) process.kill(orphan);
    await until('the orphan to end', () => !isAlive(orphan));
  });

  it('tries a server that it had given up on when a tool is called', async () => {
    const fault = path.join(scratch(), 'fault');
    const timings = { restartDelaysMs: [1] };
    const harness = new Harness({ a: fixture(`crash-if=${fault}`) }, { timings });
    await harness.names();
    fs.writeFileSync(fault, '');
    await harness.call('mcp__a__crash');
    await harness.status('a', 'failed');
    assert.match(await harness.text('mcp__a__echo'), /^ERROR .*nothing was called.*code 3/);
    fs.rmSync(fault);
    assert.equal(await harness.text('mcp__a__echo'), '{}');
    assert.equal(harness.alerts.length, 1);
  });

  slow(() => {
    it('ends a server that never answers', async () => {
      const marker = new Marker();
      const timings = { startTimeoutMs: 1000, restartDelaysMs: [] };
      const harness = new Harness({ a: marker.entry('never-answer') }, { timings });
      await harness.names();
      assert.equal((await harness.status('a', 'failed')).detail, 'It did not answer within 1 s.');
      await marker.allEnded();
    });
  });

  it('cancels a call that stays silent', async () => {
    const harness = new Harness({ a: fixture() }, { timings: { silenceTimeoutMs: 1000 } });
    assert.match(await harness.text('mcp__a__hang'), /^ERROR .*silent for 1 s/);
    assert.equal(JSON.parse(await harness.text('mcp__a__counts')).cancels, 1);
  });

  posixOnly(() => {
    slow(() => {
      it('ends the whole tree under a wrapper', async () => {
        const marker = new Marker();
        const args = ['-c', '"$@"; sleep 100', 'sh', process.execPath, FIXTURE, 'stubborn-child'];
        const harness = new Harness({ a: { ...marker.entry(), command: 'sh', args } });
        await harness.tool('mcp__a__echo');
        await harness.manager.dispose();
        await marker.allEnded();
        assert.equal(marker.starts.length, 1);
        assert.deepEqual(harness.alerts, []);
      });
    });
  });

  it('lets a server save its work when its input closes', async () => {
    const marker = new Marker();
    const harness = new Harness({ a: marker.entry('save-at-end') });
    await harness.tool('mcp__a__echo');
    await harness.manager.dispose();
    assert.deepEqual(marker.lines.at(-1), { saved: true });
  });

  it('queues input up to the limit for a server that does not read, and restarts it past that', async () => {
    const harness = new Harness({ a: fixture() });
    await harness.text('mcp__a__deaf');
    const echo = await harness.tool('mcp__a__echo');
    const call = { signal: new AbortController().signal, progress() {} };
    const send = (bytes) => echo.run({ text: 'x'.repeat(bytes) }, call);
    const queued = [send(MAX_MESSAGE_BYTES - 1000), send(2000)];
    assert.deepEqual(harness.alerts, []);
    for (const { content } of await Promise.all([...queued, send(1)]))
      assert.match(content[0].text, /stopped reading its input/);
    assert.equal(await harness.text('mcp__a__echo'), '{}');
  });

  it('works through a flood on stderr and noise on stdout', async () => {
    const harness = new Harness({ flood: fixture('flood-stderr'), noisy: fixture('noisy') });
    await harness.names();
    await harness.logged(/^\[mcp:flood\] stderr: \[too much output/);
    assert.equal(await harness.text('mcp__flood__echo', { a: 1 }), '{"a":1}');
    assert.equal(await harness.text('mcp__noisy__echo', { a: 1 }), '{"a":1}');
    await harness.logged(/^\[mcp:noisy\] stdout: Listening!$/);
  });

  slow(() => {
    it('takes a message just under the limit, and fails the call at one over it', async () => {
      const harness = new Harness({ a: fixture() });
      const bytes = MAX_MESSAGE_BYTES - 100;
      assert.equal((await harness.text('mcp__a__large', { bytes })).length, bytes);
      const tooLarge = await harness.text('mcp__a__large', { bytes: MAX_MESSAGE_BYTES });
      assert.match(tooLarge, /^ERROR .*limit of 32 MiB/);
      assert.equal(await harness.text('mcp__a__echo'), '{}');
    });
  });

  it('names what is missing, and does not try again', async () => {
    const harness = new Harness(
      {
        bare: { command: 'no-such-program', env: { PATH: '/nowhere' } },
        joined: { command: 'npx -y server' },
        path: { command: './missing.sh' },
        // Windows would open it in an editor.
        ...(!isWindows && { plain: { command: './plain.txt' } }),
        folder: { ...fixture(), cwd: 'gone' },
        variable: fixture('${NO_SUCH_VARIABLE}'),
      },
      { files: { 'plain.txt': '' } },
    );
    await harness.names();
    const reason = async (name) => (await harness.status(name, 'failed')).detail;
    assert.match(await reason('bare'), /"no-such-program" was not found on .*PATH is \/nowhere$/);
    assert.match(await reason('joined'), /Arguments go in "args"/);
    assert.ok((await reason('path')).includes(path.join(harness.folder, 'missing.sh')));
    if (!isWindows) assert.match(await reason('plain'), /not an executable file/);
    assert.match(await reason('folder'), /working folder .*gone does not exist/);
    assert.match(await reason('variable'), /NO_SUCH_VARIABLE is not set/);
    assert.equal(harness.alerts.length, isWindows ? 5 : 6);
  });

  it('keeps the value of a variable out of the log', async () => {
    process.env.FIXTURE_SECRET = 'correct-horse-battery';
    const env = { VALUE: '${FIXTURE_SECRET}' };
    const harness = new Harness({ a: { ...fixture('crash-at-start'), env } });
    await harness.names().finally(() => delete process.env.FIXTURE_SECRET);
    await harness.logged(/no database .* \$\{FIXTURE_SECRET\}$/);
    assert.doesNotMatch(harness.logs.join(), /horse/);
  });

  it('skips our own bridge under another name', async () => {
    const alias = path.join(scratch(), 'alias.js');
    fs.symlinkSync(cliPath, alias);
    const env = { VSMCP_HOME: scratch() };
    const harness = new Harness({
      loop: { command: process.execPath, args: [alias, 'bridge'], env },
    });
    assert.deepEqual(await harness.names(), []);
    await harness.logged(/^\[mcp:loop\] Skipped/);
  });

  it('skips a server that calls itself vscode-mcp, before asking for its tools', async () => {
    const marker = new Marker();
    const harness = new Harness({ loop: marker.entry('name=vscode-mcp') });
    assert.deepEqual(await harness.names(), []);
    assert.match((await harness.status('loop', 'off')).detail, /points back at VS Code MCP/);
    await marker.allEnded();
    assert.equal(marker.lines.length, 1);
    assert.deepEqual(harness.alerts, []);
  });
});
