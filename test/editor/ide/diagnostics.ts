import assert from 'node:assert/strict';
import fs from 'node:fs';
import { scratch, writeFiles } from '../../rig/support';
import { commitAll, wrongAnswers } from './project';
import { FAULTS } from './samples';

export function diagnosticsTests(project) {
  for (const [name, fault] of Object.entries(FAULTS)) {
    // The full suite does 50 rounds of each.
    const rounds = name.includes('TypeScript') ? 50 : 4;
    it(`is right at once after each of ${rounds} writes to ${name}`, async () => {
      assert.deepEqual(await wrongAnswers(project, { ...fault, rounds }), []);
    });
  }

  it('is right for a file that the person has open', async () => {
    for (const fault of [FAULTS.TypeScript, FAULTS.JSON]) {
      await project.show(fault.written);
      assert.deepEqual(await wrongAnswers(project, { ...fault, rounds: 4 }), []);
    }
  });

  it('does not take the empty report of a cancelled request for "all clear"', async () => {
    project.write({ 'py/interrupted.py': `${FAULTS.Python.broken}# INTERRUPTED\n` });
    assert.match(
      await project.diagnose('py/interrupted.py'),
      /^py\/interrupted\.py:1:10 error .*$/,
    );
    project.write({ 'py/interrupted.py': FAULTS.Python.mended });
    assert.equal(await project.diagnose('py/interrupted.py'), 'No diagnostics');
  });

  it('follows an imported file that is created, deleted and created again', async () => {
    const library = { 'src/new/deep/lib.ts': 'export const a = 1;\n' };
    project.write({ 'src/needy.ts': "export { a } from './new/deep/lib';\n" });
    assert.match(
      await project.diagnose('src/needy.ts'),
      /^src\/needy\.ts:1:19 error Cannot find module/,
    );
    project.write(library);
    assert.equal(await project.diagnose('src/needy.ts'), 'No diagnostics');
    fs.rmSync(project.path('src/new'), { recursive: true });
    assert.match(await project.diagnose('src/needy.ts'), /Cannot find module/);
    project.write(library);
    assert.equal(await project.diagnose('src/needy.ts'), 'No diagnostics');
  });

  it('is right for a file outside the workspace', async () => {
    const folder = scratch();
    for (const [text, expected] of [
      ['[1,]', /error Trailing comma/],
      ['[1]', /^No diagnostics$/],
    ]) {
      writeFiles(folder, { 'far.json': text });
      assert.match(await project.diagnose(`${folder}/far.json`), expected);
    }
  });

  it('says when nothing analyses a file, and refuses a missing one', async () => {
    assert.equal(
      await project.diagnose('notes.txt'),
      '[not analysed: notes.txt: no extension analyses plaintext]',
    );
    await project.withSettings({ 'css.validate': false }, async () => {
      assert.match(await project.diagnose('flip.css'), /^\[not analysed: .*css\.validate is off/);
    });
    assert.match(await project.error('get_diagnostics', { file: 'src/gone.ts' }), /does not exist/);
  });

  it('gives programs its facts whole where the text is cut, and its errors a code', async () => {
    const metaOf = async (input) =>
      (await project.agent.client.callTool({ name: 'get_diagnostics', arguments: input }))._meta;
    project.write({ 'facts.css': 'a {}\n'.repeat(80) + 'b { color: ; }\n' });
    await project.withSettings({ 'vscode-mcp.maxOutputBytes': 2000 }, async () => {
      const { problems, ...rest } = (await metaOf({ files: ['facts.css', 'notes.txt'] }))[
        'vscode-mcp/diagnostics'
      ];
      const { message, ...first } = problems[0];
      assert.deepEqual(first, {
        file: project.path('facts.css'),
        line: 81,
        column: 12,
        severity: 'error',
      });
      assert.match(message, /^property value expected \(css /);
      assert.equal(problems.length, 81);
      assert.deepEqual(rest, {
        caveats: [{ code: 'no-analyser', language: 'plaintext' }],
        checked: { files: 1, dependents: 0 },
      });
    });
    fs.rmSync(project.path('facts.css'));
    for (const [input, code] of [
      [{ file: 'src/gone.ts' }, 'no-such-file'],
      [{ file: '/dev/null' }, 'unreadable'],
      [{ affected: true }, 'bad-arguments'],
    ])
      assert.deepEqual(await metaOf(input), { 'vscode-mcp/error': { code } });
  });

  it('says that it analysed unsaved text', async () => {
    await project.type('src/main.ts', 'oops;\n');
    assert.deepEqual(await project.lines('get_diagnostics', { file: 'src/main.ts' }), [
      "src/main.ts:1:1 error Cannot find name 'oops'. (ts 2304)",
      "[may be stale: analysed the editor's unsaved text of src/main.ts, not the text on disk]",
    ]);
    assert.doesNotMatch(project.read('src/main.ts'), /oops/);
  });

  it('puts errors first, filters by severity, and counts what it cuts', async () => {
    project.write({ 'many.css': 'a {}\n'.repeat(80) + 'b { color: ; }\n' });
    const file = 'many.css';
    assert.equal((await project.lines('get_diagnostics', { file, severity: 'error' })).length, 1);
    await project.withSettings({ 'vscode-mcp.maxOutputBytes': 2000 }, async () => {
      const lines = await project.lines('get_diagnostics', { file });
      assert.match(lines[0], /^many\.css:81:12 error /);
      assert.equal(
        lines.at(-1),
        `[incomplete: cut after ${lines.length - 1} of 1 error, 80 warnings]`,
      );
    });
    project.write({ 'src/hint.ts': 'const unused = 1;\nexport {};\n' });
    assert.equal(await project.diagnose('src/hint.ts'), 'No diagnostics');
    assert.match(
      await project.text('get_diagnostics', { file: 'src/hint.ts', severity: 'hint' }),
      /:1:7 hint /,
    );
  });

  it('with no file, is fresh and says what it covers', async () => {
    await project.show('src/flip.ts');
    project.write({ 'src/flip.ts': FAULTS.TypeScript.broken });
    const answer = await project.text('get_diagnostics');
    assert.match(answer, /^src\/flip\.ts:1:14 error /m);
    assert.match(answer, /\n\[incomplete: covers only the \d+ files? that the editor has open/);
    project.write({ 'src/flip.ts': FAULTS.TypeScript.mended });
    assert.doesNotMatch(await project.text('get_diagnostics'), /flip\.ts/);
  });

  it('checks the files that git sees as changed', async () => {
    assert.match(await project.error('get_diagnostics', { changed: true }), /git repository/);
    commitAll(project.folder);
    project.write({ 'notes.txt': 'More notes.\n', 'src/fresh one.ts': 'export {};\n' });
    assert.deepEqual(await project.lines('get_diagnostics', { changed: true }), [
      'Nothing found in 1 analysed file',
      '[git sees 2 changed files]',
      '[checked 1 file and 0 dependents]',
      '[not analysed: notes.txt: no extension analyses plaintext]',
    ]);
    project.write({ 'src/fresh one.ts': 'export = ;\n', 'flip.json': FAULTS.JSON.broken });
    const answer = await project.text('get_diagnostics', { changed: true });
    assert.match(answer, /^flip\.json:1:8 error .*\nsrc\/fresh one\.ts:1:\d+ error /);
  });

  it('leaves tabs, selection and focus as they were', async () => {
    await project.show('src/main.ts', { preview: true });
    const before = await project.view();
    await Promise.all(
      ['flip.json', 'flip.json', 'flip.css', 'py/app.py'].map((file) => project.diagnose(file)),
    );
    await project.text('get_references', { file: 'js/lib.js', symbol: 'greet' });
    await project.text('code_actions', { file: 'flip.css', line: 1 });
    assert.deepEqual(await project.view(), before);

    await project.clear();
    await project.diagnose('flip.json');
    assert.deepEqual((await project.view()).tabs, []);
  });
}
