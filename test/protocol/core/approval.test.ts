import { sha256 } from '@vscode-mcp/base';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { executeTool } from '../../../providers/execute/src/execute-tool';
import { Agent } from '../../rig/agent';
import { tool } from '../../rig/bare-window';
import { posixOnly } from '../../rig/platform';
import { siteForEachTest } from '../../rig/site';
import { scratch, until, writeFiles } from '../../rig/support';

describe('what the person is asked', () => {
  const site = siteForEachTest();
  const ran = () => 'ran';
  /** A third party's tool, whose plan is its input. */
  const planned = tool('planned', ran, { effect: 'execute', prepare: (plan) => plan });

  async function serve(settings = {}, { tools = [], folders = [scratch()] } = {}) {
    const window = await site().window({
      tools: [executeTool, planned, ...tools],
      folders,
      settings: { approvalMode: 'ask', ...settings },
    });
    const agent = await window.connect();
    /** Makes a call, and gives this answer if it asks. The request is missing if it did not. */
    async function call(name, input = {}, answer = 'deny') {
      let result;
      void agent.call(name, input).then((value) => (result = value));
      await until('a question or a result', () => result ?? window.questions[0]);
      const question = window.questions.shift();
      question?.answer(answer);
      return { request: question?.request, ...(await until('the result', () => result)) };
    }
    const asks = async (name, input = {}) => (await call(name, input)).request !== undefined;
    return { window, agent, call, asks };
  }

  posixOnly(() => {
    it('runs what rules allow, and asks about the rest with the command, the place and the reason', async () => {
      const { window, call, asks } = await serve({ commandRules: { echo: 'allow' } });
      assert.equal(
        (await call('execute', { command: 'echo a && echo b' })).text,
        'a\nb\n[exit code: 0]',
      );
      const { request } = await call('execute', { command: 'echo a; touch b' });
      assert.deepEqual(
        [request.clientName, request.summary, request.facts, request.reason],
        [
          'test-agent',
          'echo a; touch b',
          [{ label: 'Directory', text: window.folder }],
          'No rule allows touch b',
        ],
      );
      const given = await call('execute', { command: 'echo', env: { A: 'b' }, stdin: 'c' });
      assert.deepEqual(given.request.facts.slice(1), [
        { label: 'Variables', text: 'A="b"' },
        { label: 'Input', text: 'c' },
      ]);
      assert.deepEqual(given.request.choices, ['allow', 'deny', 'trust']);
      assert.ok(!(await asks('planned', { commands: [{ command: 'echo 1' }], command: 'echo 2' })));
      assert.ok(await asks('planned', { commands: [{ command: 'make' }], command: 'echo 2' }));
      assert.deepEqual(fs.readdirSync(window.folder), []);
    });
  });

  it('holds ask and deny in auto mode and for a trusted agent, and no allow in read-only mode', async () => {
    const commandRules = { touch: 'deny', 'echo careful': 'ask', echo: 'allow' };
    const { window, call, asks } = await serve({ commandRules });
    await window.runtime.policy.setTrust('test-agent', true);
    for (const approvalMode of ['auto', 'ask']) {
      window.settings.set({ approvalMode });
      for (const [name, input] of [
        ['execute', { command: 'echo "$(sh -c \'touch a\')"' }],
        ['call_tool', { name: 'execute', arguments: { command: 'touch a' } }],
        ['planned', { stdin: 'touch a\r' }],
      ]) {
        const denied = await call(name, input);
        assert.ok(denied.isError && !denied.request);
        assert.match(denied.text, /denied by the rule "touch": "deny" in vscode-mcp.commandRules/);
      }
      const { request } = await call('execute', { command: 'echo careful' });
      assert.deepEqual(request.choices, ['allow', 'deny']);
      assert.ok(!(await asks('execute', { command: 'pwd' })));
    }
    window.settings.set({ approvalMode: 'read-only' });
    assert.match((await call('execute', { command: 'echo' })).text, /read-only/);
    assert.deepEqual(fs.readdirSync(window.folder), []);
  });

  it('stores Always Allow for one command in one workspace, until it is removed', async () => {
    const first = await serve();
    const { request } = await first.call('planned', { command: 'npm test -- a' }, 'always');
    assert.deepEqual(request.always, [{ name: 'npm test', scope: 'with harmless arguments too' }]);
    first.window.dispose();

    const { window, asks } = await serve({}, { folders: [first.window.folder] });
    assert.ok(!(await asks('planned', { command: 'npm test', cwd: window.folder })));
    for (const input of [
      { command: 'npm publish' },
      { command: 'npm test; ls' },
      { command: 'npm test', cwd: scratch() },
      { summary: 'No command' },
    ])
      assert.ok(await asks('planned', input), JSON.stringify(input));
    assert.ok(await (await serve()).asks('planned', { command: 'npm test' }));

    window.settings.set({ commandRules: { npm: 'ask' } });
    assert.ok(await asks('planned', { command: 'npm test' }));
    window.settings.set({ commandRules: {} });
    await window.runtime.policy.setAllowed(window.runtime.policy.allowances, false);
    assert.ok(await asks('planned', { command: 'npm test' }));
  });

  it('stores Always Allow for another tool at one effect, and never for its commands or input', async () => {
    const { call, asks } = await serve();
    const { request } = await call('planned', { effect: 'write' }, 'always');
    assert.equal(request.always[0].name, 'planned (write)');
    assert.ok(!(await asks('planned', { effect: 'write' })));
    assert.ok(await asks('planned', { effect: 'execute' }));
    await call('planned', { effect: 'execute' }, 'always');
    for (const input of [{ command: 'ls' }, { stdin: 'ls' }, { env: { A: 'b' } }])
      assert.ok(await asks('planned', input));
  });

  it("keeps Always Allow for a tool to its scope, and to the workspace's own files", async () => {
    const late = tool('late', async ({ file }, call) => (await call.confirmWrites([file]), 'ran'), {
      effect: 'write',
    });
    const { window, call, asks } = await serve({}, { tools: [late] });
    const { request } = await call('planned', { scope: 'a' }, 'always');
    assert.equal(request.always[0].name, 'planned for a');
    const [inside, outside] = [window.folder, scratch()].map((folder) => path.join(folder, 'b'));
    const hook = path.join(window.folder, '.git/hooks/pre-commit');
    assert.ok(!(await asks('planned', { scope: 'a', writes: [inside], cwd: window.folder })));
    for (const input of [{ scope: 'b' }, {}]) assert.ok(await asks('planned', input));
    for (const more of [{ writes: [inside, outside] }, { writes: [hook] }, { cwd: scratch() }]) {
      const { request } = await call('planned', { scope: 'a', ...more });
      assert.deepEqual(request.choices, ['allow', 'deny', 'trust']);
    }

    await call('late', { file: inside }, 'always');
    assert.deepEqual(
      [await asks('late', { file: inside }), await asks('late', { file: outside })],
      [false, true],
    );
  });

  it('opens the answers that version 1 stored, and narrows those that reached too far', async () => {
    const folder = scratch();
    const name = `workspaces/${sha256(folder).slice(0, 32)}.json`;
    const prefix = (line) => ({ kind: 'command', words: line.split(' '), isExact: false });
    const ofTool = (provider, name, effect) => ({ kind: 'tool', provider, tool: name, effect });
    const rest = {
      workspace: folder,
      trustedAgents: ['friend'],
      consents: { 'a/b/c': { answer: 'granted', fingerprint: 'f' } },
      consentedParts: { 'a/b/c': ['p'] },
    };
    const allowed = [
      ...['npm test', 'git stash', 'git push', 'gh pr', 'cat', 'make test', 'npx tsc'].map(prefix),
      ...['docker compose up', 'npx prisma'].map(prefix),
      { ...prefix('rm -rf build'), isExact: true },
      ofTool('p1', 'planned', 'write'),
      ofTool('terminal', 'terminal_create', 'execute'),
      ofTool('ide', 'run_command', 'execute'),
    ];
    writeFiles(site().home, { [name]: JSON.stringify({ version: 1, ...rest, allowed }) });

    const { window, asks } = await serve({}, { folders: [folder] });
    async function check() {
      for (const command of [
        ...['npm test -- --watch', 'git stash list', 'git push origin main', 'gh pr view 1'],
        ...['cat a', 'make test -j4', 'npx tsc --noEmit', 'docker compose up', 'rm -rf build'],
      ])
        assert.ok(!(await asks('planned', { command })), command);
      for (const command of [
        ...['git stash clear', 'git push --force', 'gh pr merge 1', 'cat ~/a', 'make test deploy'],
        ...['docker compose up db', 'npx prisma db push'],
      ])
        assert.ok(await asks('planned', { command }), command);
      assert.ok(!(await asks('planned', { effect: 'write' })));
    }
    await check();
    await window.runtime.policy.setTrust('other', false);
    await check();
    const { allowed: now, ...kept } = JSON.parse(
      fs.readFileSync(path.join(site().home, name), 'utf8'),
    );
    assert.deepEqual(kept, { version: 2, ...rest });
    assert.deepEqual(now.slice(-2), [
      allowed.at(-3),
      { ...allowed.at(-2), scope: 'the default shell' },
    ]);
  });

  it('reports an unusable rule once, and has its program ask meanwhile', async () => {
    const commandRules = { 'git * --force': 'deny' };
    const { window, call, asks } = await serve({ approvalMode: 'auto', commandRules });
    const { request } = await call('planned', { command: 'git push' });
    assert.match(request.reason, /"git \* --force" cannot be used/);
    window.settings.set({ maxOutputBytes: 2000 });
    assert.ok(!(await asks('planned', { command: 'ls' })));
    assert.equal(window.warnings.length, 1);
    assert.match(window.warnings[0], /cannot use "git \* --force"/);
  });

  it('asks before it reads outside the folders and their worktrees, but in auto mode', async () => {
    const { window, call, asks } = await serve();
    const [outside, worktree] = [path.join(scratch(), 'a.txt'), path.join(scratch(), 'copy')];
    const git = (...args) => execFileSync('git', args, { cwd: window.folder, stdio: 'ignore' });
    git('init');
    git(
      '-c',
      'user.name=t',
      '-c',
      'user.email=t@example.com',
      'commit',
      '--allow-empty',
      '-m',
      'a',
    );
    git('worktree', 'add', worktree);
    fs.symlinkSync(path.dirname(outside), path.join(window.folder, 'link'), 'junction');
    const reading = (file) => ({ effect: 'read', reads: [file] });
    await window.runtime.policy.setTrust('test-agent', true);

    for (const approvalMode of ['ask', 'read-only', 'auto']) {
      window.settings.set({ approvalMode });
      for (const folder of [window.folder, worktree])
        assert.ok(!(await asks('planned', reading(path.join(folder, 'a.txt')))));
      for (const file of [outside, path.join(window.folder, 'link/a.txt')]) {
        const { request } = await call('planned', reading(file));
        const reason = `It reads ${outside}, which is outside the workspace`;
        assert.equal(request?.reason, approvalMode === 'auto' ? undefined : reason);
      }
      const { request } = await call('planned', reading(path.join(site().home, 'hub-token')));
      assert.match(request.reason, /private file .*hub-token$/);
    }
  });

  it('puts arguments in words, previews an edit only on demand, and hands run the plan', async () => {
    let previews = 0;
    const preview = () => (previews++, [{ path: '/a', after: 'new' }]);
    const edit = tool('edit', (_, { plan }) => plan.own, {
      effect: 'write',
      prepare: () => ({ target: 'the sheet', own: 'resolved once', preview }),
    });
    const { call } = await serve({}, { tools: [edit] });
    const input = { cell: 'A1', to: { text: 'a, b', rows: [1, 2] }, steps: [{ by: 1 }] };
    const { request, text } = await call('edit', input, 'allow');
    assert.equal(request.summary, 'cell: A1, to.text: "a, b", to.rows: [1, 2], steps.1.by: 1');
    assert.deepEqual(
      [request.facts, text, previews],
      [[{ label: 'Target', text: 'the sheet' }], 'resolved once', 0],
    );
    assert.deepEqual(await request.preview(), [{ path: '/a', after: 'new' }]);
  });

  it('asks about a private file in every mode, by whatever name', async () => {
    const folders = [scratch({ '.env': 'KEY=1', 'keys/A.PEM': '', 'a.txt': '' })];
    fs.symlinkSync('.env', path.join(folders[0], 'link.txt'));
    const tools = [
      tool('early', ran, {
        prepare: ({ file }, { resolvePath }) => ({ reads: [resolvePath(file)] }),
      }),
      tool(
        'late',
        async ({ file }, call) => (await call.confirmReads([call.resolvePath(file)]), 'ran'),
      ),
    ];
    const { window, call, asks } = await serve(
      { commandRules: { cat: 'allow' } },
      { tools, folders },
    );
    for (const argument of ['.env', 'link.txt', '.e*', 'k*/*', '< .env', '--from=.env'])
      assert.ok(await asks('execute', { command: `cat ${argument}` }), argument);
    assert.ok(!(await asks('execute', { command: 'cat a.*' })));
    for (const approvalMode of ['ask', 'auto', 'read-only']) {
      window.settings.set({ approvalMode });
      for (const name of ['early', 'late']) {
        assert.ok(!(await asks(name, { file: 'a.txt' })));
        for (const file of ['keys/A.PEM', 'link.txt']) {
          const { request, isError } = await call(name, { file });
          assert.deepEqual([request.reason, isError], [`It reads the private file ${file}`, true]);
        }
        assert.equal((await call(name, { file: '.env' }, 'allow')).text, 'ran');
      }
    }
  });

  it('pauses every window, those that open later and those of a paired machine', async () => {
    const tools = [tool('look', ran)];
    const [first, second] = [await serve({}, { tools }), await serve({}, { tools })];
    const home = scratch({ 'link-token': site().token('link-token') });
    const remote = await site().window({ home, tools, settings: { mode: 'client-only' } });
    const hub = await site().hubAgent();
    await until(
      'it to join',
      async () => !(await hub.call('look', { session_id: remote.id })).isError,
    );

    let changes = 0;
    first.window.runtime.pause.onDidChange(() => changes++);
    await second.window.runtime.pause.set(true);
    second.window.dispose();
    const later = await serve({}, { tools });
    for (const { agent } of [first, later]) assert.match(await agent.error('look'), /paused/);
    assert.match(await hub.error('look', { session_id: remote.id }), /paused/);
    await until('the other window to hear', () => changes);

    await later.window.runtime.pause.set(false);
    assert.equal(await first.agent.text('look'), 'ran');
    assert.equal(await hub.text('look', { session_id: remote.id }), 'ran');
  });

  it('gives one answer about every outside path at an endpoint with no token', async () => {
    const outside = scratch({ there: '', 'folder/a': '' });
    const folders = [scratch({ 'a.txt': 'inside' }), scratch({}, 'other')];
    fs.symlinkSync(outside, path.join(folders[0], 'link'));
    const { window } = await serve({}, { folders });
    const read = tool('read', ({ file }, call) => fs.readFileSync(call.resolvePath(file), 'utf8'));
    const { port } = await window.registration.openEndpoint({ tools: [read], auth: 'none' });
    const agent = await Agent.connect({ port });
    site().defer(() => agent.close());
    assert.equal(await agent.text('read', { file: 'a.txt' }), 'inside');

    const answers = new Set();
    for (const start of [
      outside,
      pathToFileURL(outside).href,
      path.relative(folders[0], outside),
      'link',
      'project/link',
    ])
      for (const name of ['there', 'missing', 'folder', 'there/below'])
        answers.add(await agent.error('read', { file: `${start}/${name}` }));
    assert.deepEqual(
      [...answers].map((text) => text.slice(0, 34)),
      ['That path is outside the workspace'],
    );
  });
});
