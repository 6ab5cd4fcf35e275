import assert from 'node:assert/strict';
import { Person } from '../../rig/person';

export function besidePersonTests(project) {
  async function typingInNotes() {
    const person = new Person(project.window);
    await person.sitInFile('notes.txt');
    return person;
  }

  it('keeps the cursor, the scroll position and the breakpoints between two edits', async () => {
    const filler = 'console.log(1);\n'.repeat(100);
    project.write({
      'src/long.ts': `export const top = 1;\n${filler}top + 12345;\n${filler}top;\n`,
    });
    await project.window.run(async (vscode, file) => {
      const uri = vscode.Uri.file(file);
      await vscode.window.showTextDocument(uri, { selection: new vscode.Range(101, 6, 101, 9) });
      const at = new vscode.Location(uri, new vscode.Position(110, 0));
      vscode.debug.addBreakpoints([new vscode.SourceBreakpoint(at, true, 'top > 0')]);
    }, project.path('src/long.ts'));
    const person = new Person(project.window);
    const before = await person.place();
    await project.text('rename_symbol', { file: 'src/long.ts', symbol: 'top', new_name: 'summit' });
    assert.deepEqual(await person.place(), { ...before, selections: ['102:10-102:13'] });
    await project.window.command('workbench.debug.viewlet.action.removeAllBreakpoints');
  });

  it('opens a file, formats and offers a search while the person types', async () => {
    project.write({ 'beside.scss': 'a{color:red}  \n' });
    const person = await typingInNotes();
    await project.withSettings(
      { '[scss]': { 'editor.defaultFormatter': 'test.toy-language' } },
      () => person.typeThrough(() => project.text('format_document', { file: 'beside.scss' })),
    );
    assert.equal(project.read('beside.scss'), 'a{color:red}\n');
    const work = async () => {
      await project.text('open_file', { file: 'src/shapes.ts', line: 7, end_line: 9 });
      await project.text('open_file', { file: 'notes.txt', line: 1 });
      return project.text('find_in_files', { query: 'square', show: true });
    };
    assert.match(await person.typeThrough(work, { mayAdd: ['tabs'] }), /offered a button/);
    await project.window.screenshot('ide-beside-person');
    await project.window.answer('searched for "square"', 'Show in Search');
    await project.window.page.locator('.search-view .findInFileMatch').first().waitFor();
  });

  it("leaves the person's file unsaved when an action is a command", async () => {
    project.write({ 'slow.toy': 'TODO\n' });
    const person = await typingInNotes();
    const notes = project.read('notes.txt');
    const action = { file: 'slow.toy', line: 1, apply: 'Finish slowly' };
    assert.equal(
      await person.typeThrough(() => project.text('code_actions', action)),
      'Applied "Finish slowly", and saved:\nslow.toy: edited',
    );
    assert.deepEqual([project.read('slow.toy'), project.read('notes.txt')], ['DONE\n', notes]);
  });
}
