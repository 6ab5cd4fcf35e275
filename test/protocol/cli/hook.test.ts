// The provider here only recites answers. Real servers are in the editor's tests.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { tool } from '../../rig/bare-window';
import { siteForEachTest } from '../../rig/site';
import { slow } from '../../rig/slow';
import { scratch, until, writeFiles } from '../../rig/support';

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
  function found(lines = [], caveats = [], text = 'For the model') {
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
    const facts = { problems, caveats, checked: { files: 1, dependents: 0 } };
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

  async function edit(before, after, { toolInput = undefined, change = () => {} } = {}) {
    answer = () => before;
    assert.equal(await hook('PreToolUse', toolInput), undefined);
    change();
    answer = () => after;
    return hook('PostToolUse', toolInput);
  }

  it('tells only what is new, errors first, though old problems have moved', async () => {
    const before = found(['a.ts 1 error Twice', 'b.ts 2 warning Shadows a.ts:1:1']);
    const after = found([
      'a.ts 1 error Twice',
      'a.ts 2 error Twice',
      'b.ts 9 error Broken',
      'b.ts 1 warning Unused',
      'b.ts 2 warning Shadows a.ts:2:1',
    ]);
    const change = () => writeFiles(window.folder, { 'a.ts': 'new\nold\n' });
    assert.equal(
      await edit(before, after, { change }),
      'VS Code found 3 new problems after this edit:\na.ts:1:1 error Twice\nb.ts:9:1 error Broken\nb.ts:1:1 warning Unused',
    );
    assert.equal(await edit(after, before), undefined);
    assert.deepEqual(fs.readdirSync(path.join(site().home, 'edits')), []);

    const many = Array.from({ length: 25 }, (_, n) => `b.ts ${n + 1} error Broken`);
    const lines = (await edit(found(), found(many))).split('\n');
    assert.deepEqual([lines.length, /^\[incomplete: 5 more/.test(lines.at(-1))], [22, true]);
  });

  it("follows a patch's new and moved files", async () => {
    const command =
      '*** Begin Patch\n*** Update File: a.ts\n*** Move to: src/a.ts\n@@\n*** End Patch';
    const file = (name) => path.join(window.folder, name);
    const exists = (name) => inputs.at(-1).files.includes(file(name)) && fs.existsSync(file(name));
    answer = () => {
      if (exists('a.ts')) return found(['a.ts 1 error Old']);
      if (exists('src/a.ts')) return found(['b.ts 1 error Lost', 'src/a.ts 1 error Old']);
      if (inputs.length > 2) return found(['b.ts 1 error Lost']);
      return failure('no-such-file');
    };
    await hook('PreToolUse', { command });
    fs.renameSync(file('a.ts'), file('src/a.ts'));
    assert.match(await hook('PostToolUse', { command }), /1 new problem.*\nb.ts:1:1 error Lost$/);
  });

  it('has the facts though the text is cut, and trusts a cut list as far as it goes', async () => {
    const long = found(['b.ts 1 error Broken'], [], 'x'.repeat(200_000));
    assert.match(await edit(found(), long), /1 new problem.*\nb.ts:1:1 error Broken$/);
    const cut = (...lines) => found(lines, [{ code: 'cut' }]);
    assert.equal(await edit(cut('a.ts 1 warning A'), cut('a.ts 2 warning B')), undefined);
    assert.match(await edit(cut('a.ts 1 error A'), cut('a.ts 1 error A')), /^\[incomplete/);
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
    it('calls nothing new that it did not see absent, and says in one line what it could not check', async () => {
      const doubt = /^\[incomplete: VS Code could not check[^\n]*$/;
      const both = found(['a.ts 1 error Own', 'src/c.ts 1 error Unknown']);
      const late = found([], LATE);
      assert.match(await edit(late, both), /1 new problem.*\na.ts:1:1 error Own\n\[incomplete/);
      assert.equal(await edit(late, found()), undefined);
      assert.match(await edit(found(), late), doubt);
      assert.match(await edit(found(), failure('failed')), doubt);
      assert.match(await edit(found(), 'No diagnostics'), doubt);
      answer = () => both;
      assert.match(await hook('AfterTool'), doubt);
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
