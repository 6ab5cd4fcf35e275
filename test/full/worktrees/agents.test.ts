import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { hookedAgent } from '../../bench/oracle/hooked-agent';
import { git, TSCONFIG } from '../../editor/ide/project';
import { Editor } from '../../rig/editor';
import { until, writeFiles } from '../../rig/support';
import { filesIn, read, repository } from './repository';
import { SAMPLES } from './samples';

const { typescript, python } = SAMPLES;
const count = (text, pattern) => text.split(pattern).length - 1;

describe('agents in git worktrees', function () {
  this.timeout(280_000);
  let editor;
  before(async () => {
    editor = await Editor.start({ extensions: ['ide', 'changes'], fixtures: ['pyright'] });
  });
  afterEach(async () => {
    for (const window of [...editor.windows]) await window.close();
  });
  after(() => editor?.stop());

  const bridge = (cwd) => editor.doors.bridge({ cwd });

  it('renames in the worktree that the agent has entered since it connected', async () => {
    const { main, ...worktrees } = repository(typescript.files);
    await editor.open(main);
    const agent = await bridge(main);
    const input = { file: 'src/lib.ts', symbol: 'first', new_name: 'second' };
    for (const [id, cwd] of Object.entries(worktrees)) {
      const call = { cwd, tool_name: 'mcp__vscode__rename_symbol', tool_input: input };
      const hook = (hook_event_name) =>
        editor.doors.cli(['hook', 'claude'], {
          input: JSON.stringify({ ...call, hook_event_name, session_id: 's', tool_use_id: id }),
        });
      await hook('PreToolUse');
      // The second comes as from a client that passes no id on.
      const _meta = id === 'inside' ? { 'claudecode/toolUseId': id } : undefined;
      assert.match(await agent.text('rename_symbol', input, { _meta }), /\nsrc\/use\.ts: 2 edits/);
      await hook('PostToolUse');
      assert.match(read(cwd, 'src/use.ts'), /second\(\)/);
    }
    assert.equal(read(main, 'src/use.ts'), typescript.files['src/use.ts']);
    assert.deepEqual(fs.readdirSync(path.join(editor.stateFolder, 'calls')), []);
  });

  it("gives each agent its own checkout's errors, files and symbols, and tells its hooks", async () => {
    const checkouts = repository(typescript.files);
    const { main, beside } = checkouts;
    git(main, 'worktree', 'add', '-b', 'seen', 'trees/[not] ignored');
    const folders = { ...checkouts, seen: path.join(main, 'trees/[not] ignored') };
    await editor.open(main);
    const agents = [];
    for (const [name, folder] of Object.entries(folders)) {
      const file = `src/${name}.ts`;
      writeFiles(folder, { [file]: `export const onlyIn_${name}: 1 = 2;\n` });
      const agent = await bridge(folder);
      assert.deepEqual(filesIn(await agent.text('get_diagnostics', { file })), [file]);
      agents.push({ agent, file });
    }
    for (const { agent, file } of agents) {
      for (const [tool, input] of [
        ['get_diagnostics', { project: true }],
        ['get_diagnostics', { changed: true }],
        ['find_in_files', { query: 'onlyIn_' }],
        ['search_symbols', { query: 'onlyIn_' }],
      ]) {
        const answer = await agent.text(tool, input);
        assert.deepEqual([filesIn(answer), count(answer, /:1:\d+ /)], [[file], 1], answer);
      }
      const known = await agent.text('get_diagnostics');
      assert.ok(filesIn(known).every((it) => it === file) && count(known, / error /) <= 1, known);
    }
    const named = { query: 'onlyIn_', include: '.claude/worktrees/inside' };
    assert.match(await agents[0].agent.text('find_in_files', named), /^\.claude\S+inside\.ts:1/);

    const turn = await hookedAgent(editor, beside);
    const { first } = await turn('src/lib.ts', typescript.broken);
    assert.match(first, /^VS Code found 1 new problem.*\nsrc\/use\.ts:2:1 error [^[]*$/);
  });

  it('names missing and borrowed dependencies once, and checks when they are there', async () => {
    const { main, inside, beside } = repository({
      'package.json': '{ "workspaces": ["a", "b"] }',
      'a/package.json': '{ "name": "a", "types": "src/lib.ts" }',
      'a/tsconfig.json': TSCONFIG,
      'a/src/lib.ts': typescript.files['src/lib.ts'],
      'b/package.json': '{ "name": "b", "dependencies": { "a": "*" } }',
      'b/tsconfig.json': TSCONFIG,
      'b/src/use.ts': "import { first } from 'a';\nfirst();\n",
    });
    const install = (folder) => {
      fs.mkdirSync(path.join(folder, 'node_modules'));
      fs.symlinkSync('../a', path.join(folder, 'node_modules/a'));
    };
    install(main);
    await editor.open(main);
    const borrowed = /its imports of a lead through node_modules into another checkout/;
    const rename = { file: 'a/src/lib.ts', symbol: 'first', new_name: 'second' };
    const reasons = new Map([
      [inside, borrowed],
      [beside, /does not have its dependencies installed, such as a\./],
    ]);
    for (const [folder, reason] of reasons) {
      const agent = await bridge(folder);
      const { told } = await (await hookedAgent(editor, folder))('a/src/lib.ts', typescript.broken);
      for (const answer of [told, await agent.text('get_diagnostics', { changed: true })]) {
        assert.equal(count(answer, reason), 1, answer);
        assert.doesNotMatch(answer, / error |No diagnostics/);
      }
      assert.match(await agent.error('rename_symbol', rename), reason);
      if (folder === beside) {
        fs.symlinkSync(path.join(main, 'node_modules'), path.join(folder, 'node_modules'));
        assert.match(await agent.text('get_diagnostics', { changed: true }), borrowed);
        fs.rmSync(path.join(folder, 'node_modules'));
      }
      install(folder);
      const answer = await agent.text('get_diagnostics', { changed: true });
      assert.match(answer, /^b\/src\/use\.ts:2:1 error Expected 1 arguments.*\n\[git sees/);
    }
    assert.equal(read(main, 'a/src/lib.ts'), typescript.files['src/lib.ts']);
  });

  it('offers a Python worktree its own window, which one click opens', async () => {
    const imports = 'import installed\nimport nowhere\n';
    const { main, inside, beside } = repository({ ...python.files, 'pkg/far.py': imports });
    writeFiles(main, {
      '.venv/pyvenv.cfg': '',
      '.venv/lib/python3/site-packages/installed.py': '',
    });
    const window = await editor.open(main);
    const turn = await hookedAgent(editor, inside);
    const { told } = await turn(python.library, python.broken);
    assert.match(told, /^\[not analysed: the git worktree \S+ needs a window of its own[^\n]*$/);
    await (await bridge(beside)).text('get_diagnostics', { file: python.user });

    await window.command('workbench.view.extension.vscode-mcp');
    const row = (name) =>
      window.page.locator('.sidebar .monaco-list-row', { hasText: `Open worktree ${name}` });
    await row('beside').first().waitFor();
    await window.screenshot('worktree-needs-you');
    git(main, 'worktree', 'remove', '--force', beside);
    await until('its row to go', async () => (await row('beside').count()) === 0);
    const opening = window.page.context().waitForEvent('page');
    await row('inside').first().click();
    const page = await opening;
    try {
      await until('its row to go', async () => (await row('inside').count()) === 0);
      const windows = async () => (await editor.doors.cli(['windows'])).stdout;
      await until('its window', async () => (await windows()).includes(inside), 80_000);
      const agent = await bridge(inside);
      const check = (file) => agent.text('get_diagnostics', { file });
      assert.match(await check(python.user), /^pkg\/use\.py:3:1 error Argument missing[^[]*$/);
      assert.match(
        await check('pkg/far.py'),
        /^pkg\/far\.py:2:8 \w+ Import "nowhere".*\n\[not analysed: .* does not have its dependencies installed/,
      );
    } finally {
      await page.close();
    }
  });
});
