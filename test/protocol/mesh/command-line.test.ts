import assert from 'node:assert/strict';
import { aborted, tool } from '../../rig/bare-window';
import { posixOnly } from '../../rig/platform';
import { siteForEachTest } from '../../rig/site';
import { until } from '../../rig/support';

describe('vscode-mcp windows, tools, call and pair', () => {
  const site = siteForEachTest();
  const inputSchema = {
    type: 'object',
    properties: { text: { type: 'string' }, loud: { type: 'boolean' } },
    required: ['text'],
  };
  const echo = tool('echo', ({ text }) => text, { inputSchema });

  it('exits 2, and says what to do, with no window or on wrong usage', async () => {
    for (const args of [['windows'], ['tools'], ['call', 'echo']]) {
      const { code, stderr } = await site().cli(args);
      assert.deepEqual([code, /No editor window is open/.test(stderr)], [2, true]);
    }
    assert.equal((await site().cli(['windows', '--json'])).stdout, '[]\n');
    for (const args of [
      [],
      ['nonsense'],
      ['call'],
      ['call', 'echo', '{oops'],
      ['call', 'echo', '[]'],
    ]) {
      const { code, stdout, stderr } = await site().cli(args);
      assert.deepEqual([code, stdout, stderr !== ''], [2, '', true]);
    }
    const help = await site().cli(['--help']);
    assert.deepEqual([help.code, /bridge[^]*Exit codes/.test(help.stdout)], [0, true]);
  });

  it('lists windows and tools, for people and for scripts, with no token', async () => {
    const window = await site().window({ tools: [echo] });
    assert.equal(
      (await site().cli(['windows'])).stdout,
      `${window.id} | project | ${window.folder} | hub\n`,
    );
    assert.deepEqual(JSON.parse((await site().cli(['windows', '--json'])).stdout), [
      {
        sessionId: window.id,
        label: 'project',
        folders: [window.folder],
        role: 'hub',
        remote: false,
      },
    ]);
    assert.match(
      (await site().cli(['tools'])).stdout,
      /^echo\(text, loud\?\)\n {4}The echo tool\.$/m,
    );
    assert.equal(JSON.parse((await site().cli(['tools', '--json'])).stdout).at(-1).name, 'echo');
  });

  it('calls a tool, and exits 1 when it fails', async () => {
    await site().window({ tools: [echo] });
    assert.deepEqual(await site().cli(['call', 'echo', '{"text":"hi"}']), {
      code: 0,
      stdout: 'hi\n',
      stderr: '',
    });
    const long = 'é'.repeat(20_000);
    const piped = await site().cli(['call', 'echo', '-', '--json'], {
      input: JSON.stringify({ text: long }),
    });
    assert.deepEqual(JSON.parse(piped.stdout), { content: [{ type: 'text', text: long }] });
    const failed = await site().cli(['call', 'echo']);
    assert.deepEqual([failed.code, failed.stdout], [1, '']);
    assert.match(failed.stderr, /"text" is required/);
  });

  it('counts all runs as one client, unless told otherwise', async () => {
    await site().window({ tools: [tool('who', (_, { client }) => `${client.id} ${client.name}`)] });
    const who = async (...flags) => (await site().cli(['call', 'who', ...flags])).stdout;
    assert.equal(await who(), await who());
    assert.equal(await who('--client', 'other'), 'shell:other other\n');
  });

  posixOnly(() => {
    it('cancels the call on Ctrl+C', async () => {
      let child, reason;
      const hang = tool('hang', async (_, call) => {
        child.kill('SIGINT');
        return (reason = await aborted(call.signal));
      });
      await site().window({ tools: [hang] });
      assert.equal(
        (await site().cli(['call', 'hang'], { onStart: (started) => (child = started) })).code,
        1,
      );
      assert.equal(await until('the abort', () => reason), 'cancelled');
    });
  });

  it("prints the pairing steps for the hub's port, and no secret", async () => {
    await site().window();
    const { stdout } = await site().cli(['pair']);
    assert.ok(
      stdout.includes(`-R ${site().port}:127.0.0.1:${site().port}`) &&
        stdout.includes('client-only'),
    );
    assert.ok(
      !stdout.includes(site().token('link-token')) && !stdout.includes(site().token('hub-token')),
    );
  });
});
