import assert from 'node:assert/strict';
import fs from 'node:fs';
import { HookedAgent } from '../../rig/hooked-agent';
import { slow } from '../../rig/slow';
import { until } from '../../rig/support';
import { sideBarOf } from '../product/side-bar';

const WORK = "sed -i 's/one/1/; s/four/4/; s/seven/7/' notes.txt; echo new > new.txt";

export default function (project) {
  let agent;
  beforeEach(() => void (agent = new HookedAgent(project.editor, project.folder)));

  const page = () => project.window.page;
  const cli = (...args) => project.editor.doors.cli(args, { cwd: project.folder });
  const latest = async () => JSON.parse((await cli('changes', '--json')).stdout.split('\n')[0]);
  const row = (hasText) => page().locator('.sidebar .monaco-list-row', { hasText }).first();
  const notes = () => project.read('notes.txt').trim().split('\n').join(' ');
  const untilNotes = (text) => until(`notes.txt to be "${text}"`, () => notes() === text);
  const press = (hasText, name) => sideBarOf(project.window).press(hasText, new RegExp(`^${name}`));

  it('lists a turn in a shell, refuses to undo it over unsaved text, undoes it and restores it', async () => {
    await agent.turn('Use digits\nPlease.', `${WORK}; mv tsconfig.json moved.json`);
    const { id, time, ...turn } = await latest();
    assert.deepEqual(turn, {
      ...{ client: 'claude', prompt: 'Use digits', state: 'open', notKept: [] },
      files: ['moved.json', 'new.txt', 'notes.txt', 'tsconfig.json'],
    });
    await project.type('notes.txt', 'mine ');
    const refused = await cli('undo');
    assert.deepEqual(
      [refused.code, /notes\.txt: it has unsaved text/.test(refused.stderr)],
      [1, true],
    );
    await project.clear();
    assert.equal((await cli('undo', id)).code, 0);
    assert.deepEqual(
      [notes(), fs.existsSync(project.path('new.txt'))],
      ['one two three four five six seven', false],
    );
    assert.deepEqual(
      [(await latest()).state, (await cli('undo', id)).code, (await cli('undo', 'none')).code],
      ['undone', 2, 2],
    );
    assert.match((await cli('log')).stdout, /Undo the turn "Use digits" of claude .*notes\.txt/);
    assert.equal((await cli('redo')).code, 0);
    assert.equal(notes(), '1 two three 4 five six 7');
  });

  slow(() => {
    it('shows a turn without moving anything, and keeps and undoes its hunks by keyboard and mouse', async () => {
      await project.show('notes.txt', { preview: false });
      const view = await project.view();
      await agent.turn('Use [digits](command:x) $(bug)', WORK);
      await page().locator('.statusbar-item', { hasText: '1 turn to review' }).waitFor();
      await until(
        'the lenses',
        async () =>
          (await page().locator('.codelens-decoration', { hasText: 'Undo' }).count()) === 3,
      );
      assert.deepEqual({ ...(await project.view()), selection: 0 }, { ...view, selection: 0 });
      await project.window.screenshot('changes-gutter');

      const chord = async (key) => (
        await page().keyboard.press('Control+K'),
        page().keyboard.press(key)
      );
      const line = () =>
        project.window.run((vscode) => vscode.window.activeTextEditor.selection.active.line);
      await project.show('notes.txt');
      await chord('j');
      await until('the next hunk', async () => (await line()) === 3);
      await chord('n');
      await untilNotes('1 two three four five six 7');
      await until(
        'two lenses',
        async () =>
          (await page().locator('.codelens-decoration', { hasText: 'Undo' }).count()) === 2,
      );
      await page().locator('.codelens-decoration a', { hasText: 'Keep' }).first().click();
      await until(
        'one lens',
        async () =>
          (await page().locator('.codelens-decoration', { hasText: 'Undo' }).count()) === 1,
      );

      await project.window.command('vscode-mcp.changes.focus');
      await press(/^new\.txt/, 'Keep');
      await row(/^new\.txt.*kept/).waitFor();
      await press(/^Use \[digits/, 'Undo');
      await untilNotes('1 two three four five six seven');
      assert.deepEqual([project.read('new.txt'), (await latest()).state], ['new\n', 'kept']);
      await project.window.answer('Undid', 'Restore');
      await untilNotes('1 two three four five six 7');
    });

    it('marks in the gutter what git does not, and reviews against the files as they were', async () => {
      project.write({ 'notes.txt': `uncommitted\n${project.read('notes.txt')}` });
      await agent.turn(
        'Commit digits',
        `${WORK}; git add -A; git -c user.name=t -c user.email=t@example.invalid commit -qm x`,
      );
      await project.show('notes.txt');
      await until(
        'the gutter',
        async () =>
          (await page().locator('[class*=dirty-diff-modified]').count()) === 3 &&
          (await page().locator('[class*=dirty-diff-added]').count()) === 0,
      );
      await project.window.command('workbench.view.scm');
      await row(/claude: Commit digits/).waitFor();
      await project.window.screenshot('changes-source-control');

      await page().locator('.statusbar-item', { hasText: 'to review' }).click();
      await page().locator('.multiDiffEntry', { hasText: 'new.txt' }).waitFor();
      const earlier = () =>
        project.window.run((vscode) =>
          vscode.workspace.textDocuments
            .filter(({ uri }) => uri.scheme === 'vscode-mcp-turn' && uri.path.endsWith('notes.txt'))
            .map((it) => it.getText()),
        );
      assert.deepEqual(
        [...new Set(await earlier())],
        ['uncommitted\none\ntwo\nthree\nfour\nfive\nsix\nseven\n'],
      );
      await page()
        .locator('.editor-actions')
        .getByRole('button', { name: 'Keep an Agent' })
        .click();
      await until(
        'the review to close',
        async () => (await page().locator('.multiDiffEntry').count()) === 0,
      );
      await until(
        'a clear gutter',
        async () => (await page().locator('.dirty-diff-glyph').count()) === 0,
      );
    });

    it("keeps and undoes by the buttons in the gutter's peek and in Source Control", async () => {
      // Where git has a change too, its own peek comes first. It has none in an untracked file.
      const before = project.read('notes.txt');
      project.write({ 'draft.txt': before });
      await agent.turn('Use digits', WORK.replace('notes.txt', 'draft.txt'));
      const untilDraft = (text) => until('the undo', () => project.read('draft.txt') === text);
      await project.show('draft.txt');
      const marks = () => page().locator('[class*=dirty-diff-modified]').count();
      await until('the gutter', async () => (await marks()) === 3);
      await project.window.command('editor.action.dirtydiff.next');
      const peek = page().locator('.peekview-widget');
      await peek.locator('.view-line').first().waitFor();
      await project.window.screenshot('changes-peek');
      await peek.getByLabel('Undo This Agent Change').click();
      await untilDraft(before.replace('four', '4').replace('seven', '7'));

      await project.window.command('workbench.view.scm');
      // Git's rows above ours move it, once git has caught up.
      await project.window.command('git.refresh');
      await sideBarOf(project.window, '.scm-view').press(/claude: Use digits/, /^Undo/);
      await untilDraft(before);
      await agent.turn('Write notes', 'echo new > new.txt');
      await agent.turn('Write more', 'echo more > more.txt');
      await project.window.command('vscode-mcp.changes.focus');
      await row(/^Write more/).hover();
      await page().getByRole('button', { name: "Keep All Agents' Turns" }).click();
      const isOpen = async () => (await cli('changes', '--json')).stdout.includes('"state":"open"');
      await until('all to be kept', async () => !(await isOpen()));
      assert.equal(project.read('more.txt'), 'more\n');
    });

    it('names a file whose lines the person has changed, opens its diff, and undoes the others', async () => {
      await agent.turn('Use digits', WORK);
      project.write({ 'notes.txt': project.read('notes.txt').replace('4', 'IV') });
      await project.window.command('vscode-mcp.undoTurn');
      await project.window.notification('notes.txt (changed since').waitFor();
      await project.window.screenshot('changes-refused');
      await project.window.answer('Nothing was changed', 'Open Diff');
      await page()
        .locator('.multiDiffEntry:visible', { hasText: /threeIV/ })
        .waitFor();
      await project.window.command('vscode-mcp.undoTurn');
      await project.window.answer('Nothing was changed', 'Undo the Other Files');
      await until('the new file to go', () => !fs.existsSync(project.path('new.txt')));
      assert.equal(notes(), '1 two three IV five six 7');
    });

    it('sends a comment to that agent with its next prompt, once, also after a reload', async () => {
      await agent.turn('Use digits', WORK);
      await project.show('notes.txt');
      await page().locator('.comment-range-glyph').first().waitFor({ state: 'attached' });
      const thread = page().locator('.review-widget:has(.review-comment)');
      async function comment(text) {
        await project.window.command('workbench.action.addComment');
        await until('the comment box', () =>
          page().evaluate("Boolean(document.activeElement.closest('.review-widget'))"),
        );
        await page().keyboard.type(text);
        await page().getByRole('button', { name: 'Tell the Agent' }).click();
        await thread.filter({ hasText: 'gets this with your next prompt' }).waitFor();
      }
      await comment('Never mind');
      await thread.getByRole('button', { name: 'Delete Comment' }).click();
      await thread.waitFor({ state: 'detached' });
      await project.show('notes.txt');
      await project.window.command('vscode-mcp.nextHunk');
      await comment('Spell *four* out');
      await project.window.screenshot('changes-comment');

      await project.window.reload();
      project.agent = await project.window.connect();
      assert.equal(await new HookedAgent(project.editor, project.folder).prompt(), '');
      assert.match(
        await agent.prompt(),
        /left 1 comment:\n\nnotes\.txt:4, on the line "4":\nSpell \*four\* out$/,
      );
      assert.equal(await agent.prompt(), '');
      await project.window.command('vscode-mcp.undoTurn');
      assert.equal(notes(), 'one two three four five six seven');
    });

    it('undoes a move, with its imports and the folder that it made', async () => {
      const before = ['src/price.ts', 'src/cart.ts'].map((name) => project.read(name));
      await project.text('move_file', { from: 'src/price.ts', to: 'src/money/price.ts' });
      assert.match(project.read('src/cart.ts'), /money/);
      await project.window.command('vscode-mcp.undoCall');
      assert.deepEqual(
        ['src/price.ts', 'src/cart.ts'].map((name) => project.read(name)),
        before,
      );
      assert.ok(!fs.existsSync(project.path('src/money')));
    });

    it('gives an agent with no hooks a turn for its calls, and undoes one of them after a reload', async () => {
      project.agent = await project.window.connect({ name: 'plain' });
      await project.text('execute', { command: 'echo eight >> notes.txt' });
      await project.text('rename_symbol', {
        file: 'src/price.ts',
        symbol: 'price',
        new_name: 'cost',
      });
      const { client, files } = await latest();
      assert.deepEqual(
        [client, files],
        ['plain', ['notes.txt', 'src/bill.ts', 'src/cart.ts', 'src/price.ts']],
      );
      await project.window.reload();
      project.agent = await project.window.connect();
      await project.window.command('vscode-mcp.undoCall');
      assert.deepEqual(
        [/price\(2\)/.test(project.read('src/cart.ts')), notes().endsWith('eight')],
        [true, true],
      );
      await until('the record', async () =>
        /you +undo +Undid the changes to 3 files/.test((await cli('log')).stdout),
      );
    });
  });
}
