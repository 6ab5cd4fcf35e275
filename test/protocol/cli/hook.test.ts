// The provider here only recites answers. Real servers are in the editor's tests.
import assert from 'node:assert/strict';
import path from 'node:path';
import { tool } from '../../rig/bare-window';
import { homeAt } from '../../rig/platform';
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
    const recite = (input) => (inputs.push(input), answer());
    const inputSchema = { type: 'object', additionalProperties: true };
    const events = { ...tool('agent_event', recite), inputSchema, internal: true };
    const folders = [scratch({ 'a.ts': 'old\n', 'b.ts': '', 'src/c.ts': '' })];
    window = await site().window({ tools: [tool('get_diagnostics', recite), events], folders });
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

  const hook = async (event, fields = {}, env = {}) => {
    const given = { hook_event_name: event, session_id: 's', cwd: window.folder, ...fields };
    const input = event ? JSON.stringify(given) : '{ oops';
    const { code, stdout, stderr } = await site().cli(['hook', 'claude'], { input, env });
    assert.deepEqual([code, stderr], [0, '']);
    return stdout ? JSON.parse(stdout) : undefined;
  };
  const shell = { tool_name: 'Bash', tool_use_id: 'one', tool_input: { command: 'make' } };
  const told = async (...args: Parameters<typeof hook>) =>
    (await hook(...args))?.hookSpecificOutput.additionalContext;

  it("passes on each moment of a turn, and gives the answer the client's form", async () => {
    answer = () => 'News';
    const context = (hookEventName) => ({
      hookSpecificOutput: { hookEventName, additionalContext: 'News' },
    });
    assert.deepEqual(await hook('UserPromptSubmit', { prompt: 'Go' }), context('UserPromptSubmit'));
    assert.deepEqual(await hook('PostToolUseFailure', shell), context('PostToolUseFailure'));
    assert.deepEqual(await hook('Stop'), { decision: 'block', reason: 'News' });
    answer = () => '';
    assert.equal(await hook('PreToolUse', shell), undefined);
    assert.deepEqual(
      inputs.map(({ moment, prompt, call, hasFailed }) => [moment, prompt ?? call, hasFailed]),
      [
        ['turn_begins', 'Go', false],
        ['tool_ends', 'one', true],
        ['turn_ends', undefined, false],
        ['tool_starts', 'one', false],
      ],
    );
    assert.deepEqual(window.runtime.activity.list(), []);
  });

  it("follows a patch's new and moved files", async () => {
    answer = () => '';
    const command =
      '*** Begin Patch\n*** Update File: a.ts\n*** Move to: src/a.ts\n@@\n*** End Patch';
    await hook('PostToolUse', { tool_name: 'apply_patch', tool_input: { command } });
    await hook('PostToolUse', { ...shell, tool_input: { command } });
    assert.deepEqual(
      inputs.map(({ files }) => files),
      [['a.ts', 'src/a.ts'].map((it) => path.join(window.folder, it)), undefined],
    );
  });

  it("answers a program that borrows Claude Code's hooks, unless it has its own", async () => {
    answer = () => 'Néws';
    const env = homeAt(scratch());
    const event = { ...shell, tool_name: 'Shell', cursor_version: '3', conversation_id: 'c' };
    assert.deepEqual(await hook('postToolUse', event, env), { additional_context: 'Néws' });
    await site().cli(['connect', 'cursor', '--write'], { env });
    assert.equal(await hook('postToolUse', event, env), undefined);
    assert.deepEqual(
      inputs.map(({ session }) => session),
      ['c'],
    );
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
      answer = () => failure('failed');
      assert.match(await told('PostToolUse', shell), doubt);
      answer = () => new Promise(() => {});
      assert.match(await told('PostToolUse', shell, { VSMCP_HOOK_TIMEOUT_MS: '1500' }), doubt);
    });
  });

  it('is silent where there is nothing to check, or nobody to ask', async () => {
    answer = () => 'News';
    assert.equal(await hook(undefined), undefined);
    const outside = { tool_name: 'Write', tool_input: { file_path: '../outside.ts' } };
    assert.equal(await hook('PostToolUse', outside), undefined);
    const read = { tool_name: 'Read', tool_input: { file_path: 'a.ts' } };
    assert.equal(await hook('PostToolUse', read), undefined);
    assert.equal(
      await hook('PreToolUse', { tool_name: 'mcp__vscode-mcp__get_references' }),
      undefined,
    );
    await window.runtime.pause.set(true);
    assert.equal(await hook('PostToolUse', shell), undefined);
    window.dispose();
    assert.equal(await hook('PostToolUse', shell), undefined);
    assert.equal(inputs.length, 0);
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
