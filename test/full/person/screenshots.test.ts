import { GREET, PROPOSAL } from '../../editor/selection-diff/desk';
import { PROVIDERS } from '../../reference/product';
import { Editor } from '../../rig/editor';
import { Person } from '../../rig/person';
import { scratch } from '../../rig/support';

describe('screenshots of two agents at work beside a person', () => {
  let editor;
  after(() => editor?.stop());

  it('shows whose each tab is, and what waits', async function () {
    this.timeout(240_000);
    editor = await Editor.start({ extensions: PROVIDERS });
    const files = { 'src/greet.ts': GREET, 'package.json': '{}\n', 'notes.txt': 'To do: \n' };
    const window = await editor.open(scratch(files, 'shop'));
    const claude = await window.connect({ name: 'claude-code' });
    const codex = await window.connect({ name: 'codex' });
    const propose = (agent, filePath, newContent) =>
      new Promise((onprogress, reject) => {
        agent.call('openDiff', { filePath, newContent }, { onprogress }).catch(reject);
      });
    await claude.text('terminal_run', { command: 'true' });
    const person = new Person(window);
    await person.sitInFile('notes.txt', { column: 8 });
    await person.typeThrough(
      async () => {
        await claude.text('terminal_run', { command: 'ls src' });
        await codex.text('terminal_run', { command: 'read -p "Deploy? [y/N] "' });
        await propose(claude, 'src/greet.ts', PROPOSAL);
        await propose(codex, 'package.json', '{ "private": true }\n');
      },
      { mayAdd: ['tabs'] },
    );
    for (const hasText of ['2 proposals', 'codex waits for input']) {
      await window.page.locator('.statusbar-item', { hasText }).waitFor();
    }
    for (const shade of ['Light', 'Dark']) {
      await window.useTheme(shade);
      await window.screenshot(`two-agents-${shade.toLowerCase()}`);
    }
  });
});
