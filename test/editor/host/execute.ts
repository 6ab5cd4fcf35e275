import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { isAlive, scratch, until } from '../../rig/support';

/** A script that leaves children of each stubborn kind, and a function that waits for their pids. */
export function stubbornTree() {
  const file = path.join(scratch({ pids: '' }), 'pids');
  const child = `sh -c 'trap "" TERM; echo $$ >> ${file}; exec sleep 100'`;
  const command = `${child} & setsid ${child} & (setsid ${child} &); env -i ${child} & ${child}`;
  const read = () => fs.readFileSync(file, 'utf8').match(/\d+/g)?.map(Number) ?? [];
  const pids = () => until('five children', () => read().length === 5 && read());
  return { command, pids, ended: () => until('the children to end', () => !read().some(isAlive)) };
}

export default function (rig) {
  const run = (command, more = {}) => rig.agent.text('execute', { command, ...more });

  it('keeps printed secrets out of the record and the log', async () => {
    const token = `gsk_${'aB3d'.repeat(13)}`;
    const command = `DB_PASS=hunter-01; echo $DB_PASS; echo ${token}; echo password: hunter-02`;
    assert.match(await run(command), /hunter-01\ngsk_/);
    const { stdout } = await rig.editor.doors.cli(['log', '--json'], { cwd: rig.folder });
    const { summary, output } = JSON.parse(stdout.trim().split('\n').at(-1));
    assert.deepEqual(
      [summary, output],
      [
        'DB_PASS=[hidden]; echo $DB_PASS; echo [hidden]; echo password: [hidden]',
        '[hidden]\n[hidden]\npassword: [hidden]\n[exit code: 0]',
      ],
    );

    await rig.window.run((vscode, line, { context }) => {
      const api = vscode.extensions.getExtension('vscode-mcp.host').exports.getAPI(1);
      const provider = { id: 'talker', label: 'Talker', provideTools: () => [] };
      const registration = api.registerProvider(context.extension, provider);
      registration.log(line);
      registration.dispose();
    }, `got ${token} with DB_PASS=hunter-03`);
    const logged = async () => /\[talker\] (got .*)/.exec(await rig.window.log())?.[1];
    assert.equal(await until('the line', logged), 'got [hidden] with DB_PASS=[hidden]');
  });

  const CASES = [
    [
      'gives output and the exit code',
      'echo out; echo err >&2; exit 3',
      'out\n--- stderr ---\nerr\n[exit code: 3]',
    ],
    ['adds nothing to silence', 'true', '[exit code: 0]'],
    [
      'keeps quotes, tabs and wide characters',
      `printf '%s\\t%s' "a!b" '日本😀'`,
      'a!b\t日本😀\n[exit code: 0]',
    ],
    [
      'opens its streams by name',
      'echo a > /dev/stdout; echo b | tee /dev/stderr; cat /dev/stdin',
      'a\nb\n--- stderr ---\nb\n[exit code: 0]',
    ],
    ['closes stdin', 'cat; read x', '[exit code: 1]'],
    ["uses the user's shell", 'echo ${BASH_VERSION:+bash}', 'bash\n[exit code: 0]'],
    ['names a signal', 'kill -SEGV $$', '[killed by signal SIGSEGV]\n[exit code: 139]'],
    [
      'joins a character split across chunks',
      `printf '\\360\\237'; sleep 0.1; printf '\\230\\200'`,
      '😀\n[exit code: 0]',
    ],
    [
      'marks text in another encoding',
      `printf 'caf\\351'`,
      'caf\ufffd\n[not valid UTF-8: each \ufffd stands for unreadable bytes]\n[exit code: 0]',
    ],
    [
      "keeps the editor's variables to itself",
      `env | grep -E '^(VSCODE_|ELECTRON_|(HASHED_)?PASSWORD)'`,
      '[exit code: 1]',
    ],
  ];
  for (const [name, command, expected] of CASES) {
    it(name, async () => assert.equal(await run(command), expected));
  }

  it('takes stdin, env and cwd', async () => {
    const text = await run('cat /dev/stdin; echo " $A"; pwd', {
      stdin: 'é',
      env: { A: '$b' },
      cwd: 'sub dir',
    });
    assert.equal(text, `é $b\n${rig.folder}/sub dir\n[exit code: 0]`);
  });

  it('survives a large stdin that is never read', async () => {
    assert.equal(await run('exit 4', { stdin: 'x'.repeat(8_000_000) }), '[exit code: 4]');
  });

  it('reports binary output, and does not dump it', async () => {
    assert.match(
      await run('head -c 3000 /bin/sh'),
      /^\[binary output: 3000 bytes, not shown.*\]\n\[exit code: 0\]$/,
    );
  });

  it('refuses bad input in words that say what to do', async () => {
    const refusal = (more) => rig.agent.error('execute', { command: 'true', ...more });
    assert.match(await refusal({ cwd: 'nowhere' }), /cwd .*nowhere does not exist/);
    assert.match(await refusal({ cwd: 'sub dir/notes.txt' }), /is not a directory/);
    assert.match(await refusal({ timeout: 5 }), /"timeout" is unknown.*timeout_ms/);
    assert.match(await refusal({ env: { A: 1 } }), /"env.A" must be string/);
    assert.match(await refusal({ env: { 'A=B': '' } }), /no variable name/);
    assert.match(await refusal({ command: 'a\0' }), /NUL/);
    assert.match(await refusal({ command: `: ${'x'.repeat(200_000)}` }), /too long.*stdin/);
    assert.match(await refusal({ max_output_bytes: 8_388_609 }), /must be <= 8388608/);
  });

  it('waits on no terminal and no editor', async () => {
    const commit =
      'git init -q . && git -c user.name=t -c user.email=t@example.com commit --allow-empty';
    assert.match(await run(commit, { cwd: scratch() }), /-m or -F[^]*\[exit code: 1\]$/);
    assert.match(await run('read x < /dev/tty'), /No such device[^]*\[exit code: 1\]$/);
  });

  it('returns when the shell exits, and lets a background child write on', async () => {
    const done = path.join(scratch(), 'done');
    const text = await run(
      `(until [ -e ${done}.go ]; do sleep 0.05; done; echo late; touch ${done}) & echo now`,
    );
    assert.equal(text, 'now\n[exit code: 0]');
    fs.writeFileSync(`${done}.go`, '');
    await until('the child to finish', () => fs.existsSync(done));
  });

  it('cuts the middle between characters, and only past the cap', async () => {
    const marker = '[output truncated: 4 bytes cut from the middle. Use terminal_run to see more.]';
    assert.equal(
      await run('printf 0123456789', { max_output_bytes: 10 }),
      '0123456789\n[exit code: 0]',
    );
    assert.equal(
      await run('printf 😀😀😀', { max_output_bytes: 10 }),
      `😀\n${marker}\n😀\n[exit code: 0]`,
    );
    const both = await run('seq 100000; echo why >&2; exit 2');
    assert.match(
      both,
      /^1\n2\n[^]*truncated: 538899 bytes cut[^]*\n100000\n--- stderr ---\nwhy\n\[exit code: 2\]$/,
    );
    const largest = await run('yes | head -c 8388608', { max_output_bytes: 8_388_608 });
    assert.equal(largest.length, 8_388_608 + '[exit code: 0]'.length);
  });

  it('reads 1 GB to its end', async () => {
    const text = await run('echo first; yes | head -c 1000000000; echo last');
    assert.ok(
      text.startsWith('first\n') && text.endsWith('last\n[exit code: 0]') && text.length < 51_000,
    );
  });

  it('ends the whole tree at the timeout', async () => {
    const tree = stubbornTree();
    const text = await run(`echo so far; ${tree.command}`, { timeout_ms: 2000 });
    assert.match(
      text,
      /^so far\n[^]*\[STILL RUNNING — timed out after 2s, process killed, no exit code.\]$/,
    );
    await tree.pids();
    await tree.ended();
  });

  it('ends the whole tree on a cancel, and when the client goes', async () => {
    for (const how of ['cancel', 'close']) {
      const agent = await rig.window.connect();
      const tree = stubbornTree();
      const cancel = new AbortController();
      const call = assert.rejects(
        agent.call('execute', { command: tree.command }, { signal: cancel.signal }),
      );
      await tree.pids();
      await (how === 'cancel' ? cancel.abort() : agent.close());
      await call;
      await tree.ended();
    }
  });

  it('says where it ran to an agent that is elsewhere', async () => {
    const agent = await rig.window.connect({ directory: path.join(rig.folder, 'sub dir') });
    assert.equal(
      await agent.text('execute', { command: 'true' }),
      `[exit code: 0]\n[ran in ${rig.folder}]`,
    );
    assert.equal(await agent.text('execute', { command: 'true', cwd: '.' }), '[exit code: 0]');
  });
}
