import assert from 'node:assert/strict';
import { Editor } from '../../rig/editor';
import { writeFiles } from '../../rig/support';
import { filesIn, read, repository } from './repository';
import { SAMPLES } from './samples';

/** Where the repository's window gives true answers. docs/worktrees.md has the same table. */
const SERVED = {
  typescript: ['inside', 'beside'],
  vue: ['inside', 'beside'],
  svelte: ['inside'],
  go: ['inside'],
  python: [],
  rust: [],
  c: [],
};
const NEEDS_WINDOW = /\[not analysed: .*needs a window of its own/;

describe('a git worktree in each language', function () {
  this.timeout(280_000);
  let editor;
  afterEach(() => editor?.stop());

  for (const [language, served] of Object.entries<string[]>(SERVED)) {
    it(`has true answers or a marker in ${language}`, async () => {
      const { files, library, user, broken, symbol = 'first', fixture, built } = SAMPLES[language];
      const { main, ...worktrees } = repository(files);
      writeFiles(main, built?.(main) ?? {});
      editor = await Editor.start({ extensions: ['ide'], fixtures: fixture ? [fixture()] : [] });
      const own = await (await editor.open(main)).connect({ directory: main });
      const check = (agent) =>
        agent.text('get_diagnostics', { file: library, affected: true, severity: 'error' });
      const references = async (agent) =>
        filesIn(await agent.text('get_references', { file: user, symbol }));
      const rename = { file: library, symbol, new_name: 'Second' };
      const ALL_CLEAR = /^No diagnostics\n\[checked 1 file and 1 dependent\]$/;
      assert.match(await check(own), ALL_CLEAR);

      const holds = async (agent, folder) => {
        assert.match(await check(agent), ALL_CLEAR);
        assert.deepEqual(await references(agent), [library, user].sort());
        writeFiles(folder, { [library]: broken });
        assert.deepEqual(filesIn(await agent.text('get_diagnostics', { file: user })), [user]);
        writeFiles(folder, { [user]: files[user].replace('irst()', 'irst(1)') });
        assert.match(await check(agent), ALL_CLEAR);
      };
      const agents = {};
      for (const [layout, folder] of Object.entries(worktrees)) {
        const agent = (agents[layout] = await editor.doors.bridge({ cwd: folder }));
        if (served.includes(layout)) {
          await holds(agent, folder);
          continue;
        }
        const answer = await check(agent);
        assert.match(answer, NEEDS_WINDOW);
        assert.doesNotMatch(answer, / error |No diagnostics/);
        assert.match(await agent.error('rename_symbol', { ...rename, file: user }), NEEDS_WINDOW);
        assert.match(await agent.error('get_definition', { file: user, symbol }), NEEDS_WINDOW);
        const move = { from: user, to: user.replace('.', '2.') };
        assert.match(await agent.error('move_file', move), NEEDS_WINDOW);
        // The server reads the file for this, and may count it as the main checkout's from then on.
        await agent.text('get_document_symbols', { file: user });
      }
      assert.deepEqual(await references(own), [library, user].sort());
      assert.match(await check(own), ALL_CLEAR);
      for (const file of [library, user]) assert.equal(read(main, file), files[file]);

      const layout = Object.keys(worktrees).find((it) => !served.includes(it));
      if (!layout) return;
      // TypeScript's server does not rename in Svelte's files, in any checkout.
      if (language !== 'svelte')
        assert.match(await own.text('rename_symbol', rename), /in 2 files/);
      assert.equal(read(worktrees[layout], user), files[user]);
      await editor.open(worktrees[layout]);
      if (built) {
        assert.match(await check(agents[layout]), /has no compile_commands\.json of its own/);
        writeFiles(worktrees[layout], built(worktrees[layout]));
      }
      await holds(agents[layout], worktrees[layout]);
    });
  }
});
