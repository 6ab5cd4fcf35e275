import assert from 'node:assert/strict';
import path from 'node:path';
import { runCli } from '../../rig/cli';
import { scratch, until } from '../../rig/support';

export function reviewCommandTests(desk) {
  const proposals = scratch({ text: 'new\n', latin1: Buffer.from([0xe9]) });
  const TEXT = path.join(proposals, 'text');

  const review = (args, options = {}) =>
    runCli(['review', ...args], {
      env: { VSMCP_HOME: desk.editor.stateFolder },
      cwd: desk.path('src'),
      ...options,
    });

  it('exits 0 on an acceptance and 1 on a rejection, for a path relative to the shell', async () => {
    for (const [button, code, stderr] of [
      ['Accept', 0, 'Accepted.\n'],
      ['Reject', 1, 'Rejected.\n'],
    ]) {
      const run = review(['greet.ts', TEXT]);
      await desk.tab('greet.ts (proposal from vscode-mcp-cli)').waitFor();
      await desk.click(button);
      assert.deepEqual(await run, { code, stdout: '', stderr });
    }
  });

  it('reads standard input, and prints the edited content exactly', async () => {
    const chunks = [];
    const run = review(['--editable', '../lines.txt', '-'], {
      input: '\uFEFFa\r\nb',
      onStart: ({ stdout }) => stdout.on('data', (chunk) => chunks.push(chunk)),
    });
    await desk.clickProposal();
    await desk.press('Control+End', '!', 'Control+Enter');
    assert.equal((await run).code, 0);
    assert.equal(Buffer.concat(chunks).toString(), '\uFEFFa\r\nb!');
  });

  it('exits 2 when it cannot ask, and on Ctrl+C, which closes the diff', async () => {
    for (const [args, message, options] of [
      [['greet.ts', 'missing'], /Cannot read the proposal.*ENOENT/],
      [['greet.ts', path.join(proposals, 'latin1')], /UTF-8/],
      [['.', TEXT], /not a regular file/],
      [['greet.ts', TEXT], /window/i, { env: { VSMCP_HOME: scratch() } }],
    ]) {
      const { code, stderr } = await review(args, options);
      assert.equal(code, 2);
      assert.match(stderr, message);
    }

    let child;
    const run = review(['../lines.txt', TEXT], { onStart: (started) => (child = started) });
    await until('the diff', async () => (await desk.diffTabs()).length === 1);
    child.kill('SIGINT');
    assert.equal((await run).code, 2);
    await desk.noDiffs();
  });
}
