import assert from 'node:assert/strict';
import { prerequisite } from '../../rig/support';

export function formattingTests(project) {
  const formatted = async (file, text) => {
    project.write({ [file]: text });
    await project.text('format_document', { file });
    return project.read(file);
  };

  const eachFormatted = prerequisite(async () => {
    assert.equal(
      await formatted('f.json', '\ufeff{"a":1,\r\n"b":2}'),
      '\ufeff{\r\n    "a": 1,\r\n    "b": 2\r\n}',
    );
    assert.equal(await formatted('f.css', 'a{color:red}'), 'a {\n    color: red\n}');
    assert.equal(await formatted('js/f.js', 'let  a=1;\n'), 'let a = 1;\n');
  });
  it('formats each language, keeping BOM and line ends', eachFormatted);

  it('follows the configured indentation, or that of the file', async () => {
    const flat = 'if (1) {\nf();\n}\n';
    await project.withSettings({ '[javascript]': { 'editor.tabSize': 3 } }, async () => {
      assert.equal(await formatted('js/f.js', flat), 'if (1) {\n   f();\n}\n');
    });
    await project.withSettings({ 'editor.insertSpaces': false }, async () => {
      assert.equal(await formatted('js/f.js', flat), 'if (1) {\n\tf();\n}\n');
    });
    assert.equal(
      await formatted('js/f.js', 'if (1) {\n  f();\ng();\n}\n'),
      'if (1) {\n  f();\n  g();\n}\n',
    );
  });

  it('tells no formatter from nothing to change', async () => {
    await eachFormatted();
    for (const file of ['js/f.js', 'f.json', 'f.css', 'sample.toy']) {
      assert.match(await project.text('format_document', { file }), /^Nothing to change/);
    }
    for (const file of ['notes.txt', 'py/lib.py']) {
      assert.match(
        await project.error('format_document', { file }),
        /^No formatter for this language/,
      );
    }
  });

  it('uses the default formatter, and puts the view back', async () => {
    const untidy = 'a{color:red}  \n';
    await project.show('src/main.ts', { preview: true });
    await project.window.command('workbench.action.findInFiles');
    await project.window.page.locator('.search-view textarea:focus').waitFor();
    const view = await project.view();
    const choose = (id, work) =>
      project.withSettings({ '[scss]': { 'editor.defaultFormatter': id } }, work);
    await choose('vscode.css-language-features', async () => {
      assert.equal(await formatted('f.scss', untidy), 'a {\n    color: red\n}');
    });
    await choose('test.toy-language', async () => {
      assert.equal(await formatted('f.scss', untidy), 'a{color:red}\n');
      assert.match(await project.text('format_document', { file: 'f.scss' }), /^Nothing to change/);
      assert.equal(project.read('f.scss'), 'a{color:red}\n');
    });
    await choose('test.absent', async () => {
      assert.match(
        await project.error('format_document', { file: 'f.scss' }),
        /test\.absent, which is not installed/,
      );
    });
    assert.deepEqual(await project.view(), view);
  });

  it('keeps a legacy encoding', async () => {
    await project.withSettings({ 'files.encoding': 'windows1252' }, async () => {
      project.write({ 'legacy.css': Buffer.from('a{content:"é\x80"}', 'latin1') });
      if (await project.isOldest()) {
        assert.match(
          await project.error('format_document', { file: 'legacy.css' }),
          /1\.100 or later/,
        );
        return assert.equal(project.bytes('legacy.css').toString('latin1'), 'a{content:"é\x80"}');
      }
      await project.text('format_document', { file: 'legacy.css' });
      assert.equal(project.bytes('legacy.css').toString('latin1'), 'a {\n    content: "é\x80"\n}');
      assert.match(await project.text('find_in_files', { query: 'é€' }), /^legacy\.css:2:15 /);
    });
  });
}
