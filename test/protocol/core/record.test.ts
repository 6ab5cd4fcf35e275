import assert from 'node:assert/strict';
import { generateKeyPairSync } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { MAX_CALLS_BYTES, MAX_DIFFS } from '../../../core/src/window/record/record-folder';
import { executeTool } from '../../../providers/execute/src/execute-tool';
import { aborted, tool } from '../../rig/bare-window';
import { isWindows, assertMode } from '../../rig/platform';
import { siteForEachTest } from '../../rig/site';
import { slow } from '../../rig/slow';
import { scratch, until } from '../../rig/support';

describe('the record of calls', () => {
  const site = siteForEachTest();
  const edit = tool(
    'edit',
    ({ file, text }, call) => {
      const at = call.resolvePath(file);
      const before = fs.readFileSync(at, 'utf8');
      fs.writeFileSync(at, text);
      call.reportEdits([{ path: at, before, after: text }], () => {
        if (fs.readFileSync(at, 'utf8') !== text) throw new Error(`${file} has changed since.`);
        fs.writeFileSync(at, before);
      });
      return 'edited';
    },
    { effect: 'write' },
  );

  async function serve({ tools = [], ...options } = {}) {
    const window = await site().window({ ...options, tools: [executeTool, edit, ...tools] });
    return { window, activity: window.runtime.activity, agent: await window.connect() };
  }
  async function log(cwd) {
    const { code, stdout } = await site().cli(['log', '--json'], { cwd });
    assert.equal(code, 0);
    return stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }
  const storedFiles = () => {
    const folder = path.join(site().home, 'record');
    return fs.readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name));
  };
  const callsFile = () => storedFiles().find((file) => file.endsWith('calls.jsonl'));

  it('keeps each call through a reload, and prints those of the workspace that holds the folder', async () => {
    const folders = [scratch({ 'src/a.txt': 'old' })];
    const settings = { commandRules: { rm: 'deny' } };
    // cmd.exe takes one line.
    const odd = `echo "\u001b[2J"${isWindows ? '' : '\ntrue'}`;
    const first = await serve({ folders, settings });
    await first.agent.call('execute', { command: 'echo out&& exit 3' });
    await first.agent.call('edit', { file: 'src/a.txt', text: 'new' });
    await first.agent.call('execute', { command: 'rm a' });
    first.window.dispose();
    const { agent, activity, window } = await serve({ folders });
    await agent.call('execute', { command: odd });
    await agent.call('execute', { command: 'ls', cwd: 'nowhere' });
    await (await serve()).agent.call('execute', { command: 'echo elsewhere' });

    const entries = await log(path.join(folders[0], 'src'));
    assert.deepEqual(
      entries.map(({ tool, summary, decision, outcome, files }) => [
        tool,
        summary,
        decision,
        outcome,
        files,
      ]),
      [
        ['execute', 'echo out&& exit 3', 'auto', 'failed', []],
        ['edit', 'file: src/a.txt, text: new', 'auto', 'ok', ['src/a.txt']],
        ['execute', 'rm a', 'denied-by-rule', 'refused', []],
        ['execute', odd, 'auto', 'ok', []],
        ['execute', 'ls', 'none', 'error', []],
      ],
    );
    const [{ time, durationMs, client, output, window: id }] = entries;
    assert.ok(Date.parse(time) <= Date.now() && durationMs >= 0);
    assert.deepEqual(
      [client, id, output.replace('\r', '')],
      ['test-agent', window.id, 'out\n[exit code: 3]'],
    );
    assert.match(entries[4].output, /nowhere does not exist/);
    assert.deepEqual(
      activity.list().map(({ time }) => time),
      entries.map(({ time }) => time).reverse(),
    );
    assert.deepEqual(activity.diffOf(activity.list()[3].id), [
      { path: path.join(folders[0], 'src/a.txt'), before: 'old', after: 'new' },
    ]);

    const lines = (await site().cli(['log'], { cwd: folders[0] })).stdout.trim().split('\n');
    assert.match(
      lines[0],
      /^[\d-]+ [\d:]+ {2}test-agent {2}execute {2}echo out&& exit 3 {2}\(failed, exit 3, auto, /,
    );
    assert.ok(
      lines.length === 5 &&
        lines[3].includes(odd.replace('\u001b', '\\u{1b}').replace('\n', '\\n')),
    );
    const none = await site().cli(['log'], { cwd: scratch() });
    assert.deepEqual([none.stdout, none.stderr.slice(0, 21)], ['', 'No calls are recorded']);
    for (const file of storedFiles()) assertMode(file, fs.statSync(file).isFile() ? 0o600 : 0o700);
  });

  it('stores no value of env or stdin, no token and no private text', async () => {
    const tools = [
      tool('released', () => 'ok', { prepare: ({ env }) => ({ summary: `with ${env.A}` }) }),
      tool('typed', () => 'ok', { prepare: ({ text }) => ({ stdin: text, target: 'a terminal' }) }),
      tool('external', () => Promise.reject(new Error('bad key hunter-07'))),
    ];
    const folders = [scratch({ '.env': 'KEY=hunter-09', 'a.txt': 'hunter-01 hunter-06' })];
    const { window, agent } = await serve({ tools, folders });
    const { token } = window.record;
    for (const [name, input] of [
      ['execute', { command: 'echo $A; echo $B >&2', env: { A: 'hunter-01', B: 'hunt' } }],
      ['execute', { command: 'echo $A', env: { A: 'hunter-02'.repeat(3000) } }],
      ['execute', { command: 'cut -c1-8', stdin: 'hunter-03\nhunter-04' }],
      ['execute', { command: 'cat', stdin: 'hunter-04', unknown: 1 }],
      ['released', { env: { A: 'hunter-05' } }],
      ['typed', { text: 'hunter-06' }],
      ['execute', { command: 'cat a.txt' }],
      ['external', { auth: { apiKey: 'hunter-07' } }],
      [
        'execute',
        {
          command: `API_TOKEN=hunter-08 echo ${token} 'Authorization: Bearer hunter-08' a://b:hunter-08@c`,
        },
      ],
      ['execute', { command: 'cat .env' }],
      ['edit', { file: '.env', text: 'KEY=hunter-10\n' }],
    ])
      await agent.call(name, input);
    assert.equal((await log(window.folder)).length, 11);
    await until('the diff', () => storedFiles().some((file) => /diffs.*json$/.test(file)));
    const stored = storedFiles().flatMap((file) =>
      /json/.test(file) ? fs.readFileSync(file, 'utf8') : [],
    );
    assert.doesNotMatch([...stored, ...window.lines].join('\n'), new RegExp(`hunt|${token}`));
  });

  it('stores no printed key or named secret, in a command, its output or a diff', async () => {
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 3072 });
    const key = String(privateKey.export({ type: 'pkcs8', format: 'pem' }));
    const files = { 'k.txt': key, 'app.yml': 'user: ann\npassword: hunter-01\n' };
    const { window, agent, activity } = await serve({ folders: [scratch(files)] });
    const print = isWindows ? 'type' : 'cat';
    assert.ok((await agent.text('execute', { command: `${print} k.txt` })).includes(key.trim()));
    await agent.call('execute', { command: `${print} app.yml` });
    await agent.call('execute', {
      command: `node -p "process.argv[1].slice(8)" DB_PASS=hunter-02`,
    });
    await agent.call('edit', { file: 'app.yml', text: `user: bob\npassword: hunter-03\n${key}` });

    const [cut, named] = await log(window.folder);
    assert.match(cut.output, /^\[earlier output not kept\]\n\[hidden\]\s+\[exit code: 0\]$/);
    assert.match(named.output, /^user: ann\npassword: \[hidden\]\n/);
    const [{ before, after }] = await until('the diff', () =>
      activity.diffOf(activity.list()[0].id),
    );
    assert.deepEqual(
      [before, after],
      ['user: ann\npassword: [hidden]\n', 'user: bob\npassword: [hidden]\n[hidden]\n'],
    );
    assert.doesNotMatch(fs.readFileSync(callsFile(), 'utf8'), /hunter/);
  });

  it('tells a call that waits from one that runs, and keeps one that its window did not outlive', async () => {
    const hang = tool('hang', (_, { signal }) => aborted(signal), { effect: 'execute' });
    const { window, agent, activity } = await serve({
      tools: [hang],
      settings: { approvalMode: 'ask' },
    });
    agent.call('hang').catch(() => {});
    const question = await until('a question', () => window.questions.shift());
    assert.equal(activity.list()[0].outcome, 'waiting');
    question.answer('allow');
    await until('it to run', () => activity.list()[0].outcome === 'running');
    const outcomes = async () =>
      (await log(window.folder)).map(({ decision, outcome }) => `${decision} ${outcome}`);
    assert.deepEqual(await outcomes(), ['allowed running']);

    // As a window that was killed would leave it.
    const line = fs.readFileSync(callsFile(), 'utf8').trim();
    fs.appendFileSync(
      callsFile(),
      `${JSON.stringify({ ...JSON.parse(line), id: '0', pid: -1 })}\n`,
    );
    window.dispose();
    const [killed, closed] = await outcomes();
    assert.equal(killed, 'allowed interrupted');
    assert.match(closed, /^allowed (interrupted|error|disconnected)$/);
  });

  slow(() => {
    it('stays bounded, and goes on after damage or removal', async () => {
      const folders = [scratch({ a: '' })];
      const first = await serve({ folders });
      await first.agent.call('find_tools');
      first.window.dispose();
      fs.appendFileSync(callsFile(), '{"version":2,"id":"later"}\n{"version":1,"id":"to');
      const { agent } = await serve({ folders });
      await agent.call('find_tools');
      assert.equal((await log(folders[0])).length, 2);

      for (const kept of [3, 2]) {
        fs.appendFileSync(callsFile(), `${' '.repeat(MAX_CALLS_BYTES)}\n`);
        await agent.call('find_tools');
        assert.equal((await log(folders[0])).length, kept);
        await agent.call('find_tools');
        await until('a new file', callsFile);
      }
      fs.rmSync(path.join(site().home, 'record'), { recursive: true });
      for (let n = 0; n < MAX_DIFFS + 5; n++) await agent.call('edit', { file: 'a', text: `${n}` });
      assert.equal((await log(folders[0])).length, MAX_DIFFS + 5);
      await until(
        'old diffs to go',
        () => storedFiles().filter((file) => /diffs[\\/]./.test(file)).length === MAX_DIFFS,
      );
    });
  });

  it('takes an edit back once, and not over a later change', async () => {
    const { agent, activity, window } = await serve({ folders: [scratch({ a: 'one' })] });
    for (const text of ['two', 'three']) await agent.call('edit', { file: 'a', text });
    const [later, earlier] = activity.list().map(({ id }) => id);
    await assert.rejects(activity.undos.undo(earlier), /a has changed since/);
    await activity.undos.undo(later);
    await assert.rejects(activity.undos.undo(later), /already/);
    await activity.undos.undo(earlier);
    assert.equal(fs.readFileSync(path.join(window.folder, 'a'), 'utf8'), 'one');
  });
});
