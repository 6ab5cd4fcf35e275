// The provider here only recites answers. Real servers are in the editor's tests.
import assert from 'node:assert/strict';
import path from 'node:path';
import { tool } from '../../rig/bare-window';
import { siteForEachTest } from '../../rig/site';
import { slow } from '../../rig/slow';
import { scratch, until } from '../../rig/support';

const LATE = [{ code: 'not-analysed' }];
const uncovered = (language) => [{ code: 'no-analyser', language }];
const failure = (code) => ({
  content: [{ type: 'text', text: 'It failed.' }],
  isError: true,
  _meta: { 'vscode-mcp/error': { code } },
});

describe('hooks and check', () => {
  const site = siteForEachTest();
  let window, answer, inputs;

  beforeEach(async () => {
    inputs = [];
    const diagnostics = tool('get_diagnostics', (input) => (inputs.push(input), answer()));
    const folders = [scratch({ 'a.ts': 'old\n', 'b.ts': '', 'src/c.ts': '' })];
    window = await site().window({ tools: [diagnostics], folders });
  });

  /** An answer whose text tells nothing, with problems written as `file line severity message`. */
  function found(lines = [], caveats = [], text = 'For the model', notes = []) {
    const problems = lines.map((each) => {
      const [file, line, severity, ...words] = each.split(' ');
      return {
        file: path.join(window.folder, file),
        line: +line,
        column: 1,
        severity,
        message: words.join(' '),
      };
    });
    const facts = { problems, caveats, notes, checked: { files: 1, dependents: 0 } };
    return { content: [{ type: 'text', text }], _meta: { 'vscode-mcp/diagnostics': facts } };
  }

  async function hook(event, toolInput = { file_path: 'a.ts' } as object, env = {}) {
    const given = { hook_event_name: event, session_id: 's', cwd: window.folder };
    const input = event ? JSON.stringify({ ...given, tool_input: toolInput }) : '{ oops';
    const { code, stdout, stderr } = await site().cli(['hook', 'claude'], { input, env });
    assert.deepEqual([code, stderr], [0, '']);
    if (!stdout) return undefined;
    const { hookEventName, additionalContext } = JSON.parse(stdout).hookSpecificOutput;
    assert.equal(hookEventName, event);
    return additionalContext;
  }

  function edit(after, toolInput = undefined) {
    answer = () => after;
    return hook('PostToolUse', toolInput);
  }

  it('tells what the window found new, errors first, and only after the edit', async () => {
    const news = found(['b.ts 1 warning Unused', 'a.ts 1 error Twice', 'b.ts 9 error Broken']);
    answer = () => news;
    assert.equal(await hook('PreToolUse'), undefined);
    assert.equal(
      await edit(news),
      'VS Code found 3 new problems after this edit:\na.ts:1:1 error Twice\nb.ts:9:1 error Broken\nb.ts:1:1 warning Unused',
    );
    assert.deepEqual(
      inputs.map(({ hook, agent }) => `${hook} ${agent}`),
      ['before s', 'after s'],
    );
    assert.equal(await edit(found()), undefined);

    const many = Array.from({ length: 25 }, (_, n) => `b.ts ${n + 1} error Broken`);
    const lines = (await edit(found(many))).split('\n');
    assert.deepEqual([lines.length, /^\[incomplete: 5 more/.test(lines.at(-1))], [22, true]);
  });

  it("follows a patch's new and moved files", async () => {
    const command =
      '*** Begin Patch\n*** Update File: a.ts\n*** Move to: src/a.ts\n@@\n*** End Patch';
    await edit(found(), { command });
    assert.deepEqual(
      inputs[0].files,
      ['a.ts', 'src/a.ts'].map((it) => path.join(window.folder, it)),
    );
  });

  it('has the facts though the text is cut, and tells what was found beside a marker', async () => {
    const long = found(['b.ts 1 error Broken'], LATE, 'x'.repeat(200_000), ['[incomplete: Late]']);
    assert.match(await edit(long), /1 new problem.*\nb.ts:1:1 error Broken\n\[incomplete: Late\]$/);
  });

  it('gets the facts from another window through the hub', async () => {
    const far = found(['b.ts 1 error Broken'], LATE, 'x'.repeat(200_000));
    const other = await site().window({ tools: [tool('get_diagnostics', () => far)] });
    const agent = await site().hubAgent();
    await until('the link', async () =>
      (await agent.text('terminal_list_sessions')).includes(other.id),
    );
    const call = { name: 'get_diagnostics', arguments: { session_id: other.id } };
    assert.deepEqual((await agent.client.callTool(call))._meta, far._meta);
  });

  slow(() => {
    it('says in one line that it could not check', async () => {
      const doubt = /^\[incomplete: VS Code could not check[^\n]*$/;
      assert.match(await edit(failure('failed')), doubt);
      assert.match(await edit('No diagnostics'), doubt);
      answer = () => new Promise(() => {});
      assert.match(await hook('AfterTool', undefined, { VSMCP_HOOK_TIMEOUT_MS: '1500' }), doubt);
    });
  });

  it('is silent where there is nothing to check, or nobody to ask', async () => {
    answer = () => found([], uncovered('plaintext'));
    assert.equal(await hook('PostToolUse'), undefined);
    answer = () => found(['a.ts 1 error Broken']);
    assert.equal(await hook(undefined), undefined);
    assert.equal(await hook('PostToolUse', { file_path: '../outside.ts' }), undefined);
    await window.runtime.pause.set(true);
    assert.equal(await hook('PostToolUse'), undefined);
    window.dispose();
    assert.equal(await hook('PostToolUse'), undefined);
    assert.equal(inputs.length, 1);
  });

  it('check exits with 0 if clean, 1 on errors and 2 if it could not check', async () => {
    const cwd = path.join(window.folder, 'src');
    for (const [args, given, code] of [
      [[], found(['a.ts 1 warning An error'], uncovered('markdown')), 0],
      [[], found([], uncovered('python')), 2],
      [['c.ts'], found([], LATE), 2],
      [['c.ts'], found([], [{ code: 'unproven' }]), 0],
      [['c.ts'], found(['a.ts 1 error Broken'], LATE), 1],
      [['c.ts'], found(['a.ts 1 warning Many'], [{ code: 'cut' }]), 0],
    ] as const) {
      answer = () => given;
      const result = await site().cli(['check', ...args], { cwd });
      assert.deepEqual(result, { code, stdout: 'For the model\n', stderr: '' });
    }
    assert.deepEqual([inputs[0].changed, inputs[2].files], [true, [path.join(cwd, 'c.ts')]]);
    answer = () => 'No diagnostics';
    assert.equal((await site().cli(['check'], { cwd })).code, 2);
    window.dispose();
    assert.equal((await site().cli(['check'], { cwd })).code, 2);
  });
});
