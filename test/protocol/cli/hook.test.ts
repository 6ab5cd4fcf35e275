// The provider here only recites answers. Real servers are in the editor's tests.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { tool } from '../../rig/bare-window';
import { siteForEachTest } from '../../rig/site';
import { slow } from '../../rig/slow';
import { scratch, writeFiles } from '../../rig/support';

const CHECKED = '[checked 1 file and 1 dependent]';
const LATE = `${CHECKED}\n[not analysed: c.ts: there was no time. Call again]`;

describe('hooks and check', () => {
  const site = siteForEachTest();
  let window, answer, inputs;

  beforeEach(async () => {
    inputs = [];
    const diagnostics = tool('get_diagnostics', (input) => (inputs.push(input), answer()));
    const folders = [scratch({ 'a.ts': 'old\n', 'b.ts': '', 'src/c.ts': '' })];
    window = await site().window({ tools: [diagnostics], folders });
  });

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
    const before = 'a.ts:1:1 error Twice\nb.ts:2:1 warning Shadows a.ts:1:1';
    const after =
      'a.ts:1:1 error Twice\na.ts:2:1 error Twice\nb.ts:9:1 error Broken\nb.ts:1:1 warning Unused\nb.ts:2:1 warning Shadows a.ts:2:1';
    const change = () => writeFiles(window.folder, { 'a.ts': 'new\nold\n' });
    assert.equal(
      await edit(before, after, { change }),
      'VS Code found 3 new problems after this edit:\na.ts:1:1 error Twice\nb.ts:9:1 error Broken\nb.ts:1:1 warning Unused',
    );
    assert.equal(await edit(after, before), undefined);
    assert.deepEqual(fs.readdirSync(path.join(site().home, 'edits')), []);

    const many = Array.from({ length: 25 }, (_, n) => `b.ts:${n + 1}:1 error Broken`).join('\n');
    const lines = (await edit('No diagnostics', many)).split('\n');
    assert.deepEqual([lines.length, /^\[incomplete: 5 more/.test(lines.at(-1))], [22, true]);
  });

  it("follows a patch's new and moved files", async () => {
    const command =
      '*** Begin Patch\n*** Update File: a.ts\n*** Move to: src/a.ts\n@@\n*** End Patch';
    const file = (name) => path.join(window.folder, name);
    const exists = (name) => inputs.at(-1).files.includes(file(name)) && fs.existsSync(file(name));
    answer = () => {
      if (exists('a.ts')) return 'a.ts:1:1 error Old';
      if (exists('src/a.ts')) return 'b.ts:1:1 error Lost\nsrc/a.ts:1:1 error Old';
      if (inputs.length > 2) return 'b.ts:1:1 error Lost';
      throw new Error('src/a.ts does not exist.');
    };
    await hook('PreToolUse', { command });
    fs.renameSync(file('a.ts'), file('src/a.ts'));
    assert.match(await hook('PostToolUse', { command }), /1 new problem.*\nb.ts:1:1 error Lost$/);
  });

  slow(() => {
    it('calls nothing new that it did not see absent, and says in one line what it could not check', async () => {
      const doubt = /^\[incomplete: VS Code could not check[^\n]*$/;
      const both = `a.ts:1:1 error Own\nsrc/c.ts:1:1 error Unknown\n${CHECKED}`;
      assert.match(await edit(LATE, both), /1 new problem.*\na.ts:1:1 error Own\n\[incomplete/);
      assert.equal(await edit(LATE, 'No diagnostics'), undefined);
      assert.match(await edit('No diagnostics', LATE), doubt);
      answer = () => both;
      assert.match(await hook('AfterTool'), doubt);
      answer = () => new Promise(() => {});
      assert.match(await hook('AfterTool', undefined, { VSMCP_HOOK_TIMEOUT_MS: '1500' }), doubt);
    });
  });

  it('is silent where there is nothing to check, or nobody to ask', async () => {
    answer = () => '[not analysed: a.ts: no extension analyses plaintext]';
    assert.equal(await hook('PostToolUse'), undefined);
    answer = () => 'a.ts:1:1 error Broken';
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
    const uncovered = (language) => `[not analysed: x: no extension analyses ${language}]`;
    for (const [args, text, code] of [
      [[], `a.ts:1:1 warning An error\n${CHECKED}\n${uncovered('markdown')}`, 0],
      [[], `${CHECKED}\n${uncovered('python')}`, 2],
      [['c.ts'], LATE, 2],
      [['c.ts'], `a.ts:1:1 error Broken\n${LATE}`, 1],
    ] as const) {
      answer = () => text;
      const result = await site().cli(['check', ...args], { cwd });
      assert.deepEqual(result, { code, stdout: `${text}\n`, stderr: '' });
    }
    assert.deepEqual([inputs[0].changed, inputs[2].files], [true, [path.join(cwd, 'c.ts')]]);
    window.dispose();
    assert.equal((await site().cli(['check'], { cwd })).code, 2);
  });
});
