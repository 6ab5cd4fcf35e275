import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Editor } from '../../rig/editor';
import { scratch, until } from '../../rig/support';

describe("the companions' files", function () {
  this.timeout(180_000);
  let editor;
  after(() => editor?.stop());

  it('come back, but not for a companion that is off or a window that has closed', async () => {
    editor = await Editor.start({
      extensions: ['selection-diff'],
      settings: { 'vscode-mcp.companions': ['claude', 'oxio', 'gemini'] },
    });
    const window = await editor.open(scratch());
    const [claude, gemini] = [path.join(editor.home, '.claude'), path.join(editor.tmp, 'gemini')];
    const files = () =>
      [`${claude}/ide`, `${gemini}/ide`, editor.tmp]
        .filter((folder) => fs.existsSync(folder))
        .flatMap((folder) => fs.readdirSync(folder).map((name) => path.join(folder, name)))
        .filter((file) => /(\d\.lock|-ide-[\w-]+\.json)$/.test(file));
    const texts = () =>
      files()
        .map((file) => fs.readFileSync(file, 'utf8'))
        .join('\n');
    const remove = (...all) => all.forEach((each) => fs.rmSync(each, { recursive: true }));
    await until('three files', () => files().length === 3);
    const [names, announced] = [files(), texts()];

    for (const lose of [
      () => remove(...names),
      () => names.forEach((file) => fs.writeFileSync(file, '')),
      () => names.forEach((file) => fs.writeFileSync(file, '{}')),
      () => remove(claude, gemini),
    ]) {
      lose();
      await until('the files to come back', () => texts() === announced);
    }

    remove(names[0]);
    await window.configure({ 'vscode-mcp.companions': ['oxio', 'gemini'] });
    remove(names[1]);
    await until("Gemini CLI's file", () => fs.existsSync(names[1]));
    assert.deepEqual(files(), names.slice(1));

    await window.close();
    await until('no file', () => files().length === 0);
  });
});
