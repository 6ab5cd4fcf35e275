import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { METADATA, notebookOf } from '../../fixtures/notebook';
import { Editor } from '../../rig/editor';
import { Person } from '../../rig/person';
import { prerequisite, scratch, until } from '../../rig/support';

const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
/** On a busy machine, unbroken typing keeps the browser from drawing a notebook. */
const BESIDE = { mayAdd: ['tabs'], pauseAfterMs: 3000 };
const VALIDATE =
  'import json, nbformat, sys, warnings; warnings.simplefilter("error"); nbformat.validate(json.loads(sys.stdin.read()))';

const EXACT = notebookOf('a = 1', 'b = 2')
  .replace('"kept": true', '"z": 1234567890123456789, "kept": 1.0')
  .replaceAll('\n', '\r\n');

const FILES = {
  'sales.ipynb': notebookOf(
    'open("loads", "a").write("x"); rows = [1, 2, 3]',
    'print(sum(row))',
    'print("last")',
  ),
  'edit.ipynb': notebookOf('# Title', 'a = 1', 'b = 2'),
  'exact.ipynb': EXACT,
  'cold.ipynb': notebookOf('open("cold", "w")'),
  'broken.ipynb': '{ "cells": [',
  'notes.txt': 'mine\n',
};

describe('notebooks', () => {
  let editor, window, agent;
  const fileOf = (name) => path.join(window.folder, name);
  const onDisk = (name) => {
    execFileSync('/usr/bin/python3', ['-c', VALIDATE], { input: fs.readFileSync(fileOf(name)) });
    return JSON.parse(fs.readFileSync(fileOf(name), 'utf8'));
  };
  const cellsOnDisk = (name) =>
    onDisk(name).cells.map(({ id, cell_type, metadata, source }) => [
      id,
      cell_type,
      metadata.tags?.[0],
      source.join(''),
    ]);
  const show = (name) =>
    window.run(async (vscode, file) => {
      const notebook = await vscode.workspace.openNotebookDocument(vscode.Uri.file(file));
      await vscode.window.showNotebookDocument(notebook, { viewColumn: 1, preview: false });
    }, fileOf(name));
  const file = 'sales.ipynb';
  const replace = (cell, source) =>
    agent.text('notebook_edit', { file, action: 'replace', cell, source });

  before(async function () {
    this.timeout(180_000);
    editor = await Editor.start({
      extensions: ['notebook', 'changes'],
      fixtures: ['ipykernel'],
      webviews: true,
    });
    window = await editor.open(scratch(FILES));
    agent = await window.connect();
    await window.run((_vscode, folder) => process.chdir(folder), window.folder);
  });
  afterEach(async function () {
    if (this.currentTest.state === 'failed') await window.screenshot('notebook-failure');
  });
  after(() => editor?.stop());

  it('edits cells, keeps ids and metadata, and can be undone', async () => {
    const edit = (input) => agent.text('notebook_edit', { file: 'edit.ipynb', ...input });
    await edit({ action: 'replace', cell: 2, source: 'a = "é"\nprint(a)' });
    await edit({ action: 'replace', cell: 3, kind: 'markdown' });
    await edit({ action: 'replace', cell: 1, kind: 'code' });
    assert.equal(
      await edit({ action: 'insert', cell: 4, source: 'c = 3' }),
      'Inserted cell 4 and saved edit.ipynb. It has 4 cells.',
    );
    const cells = cellsOnDisk('edit.ipynb');
    assert.deepEqual(cells, [
      ['id1', 'code', 'tag1', '# Title'],
      ['id2', 'code', 'tag2', 'a = "é"\nprint(a)'],
      ['id3', 'markdown', 'tag3', 'b = 2'],
      [cells[3][0], 'code', undefined, 'c = 3'],
    ]);
    assert.deepEqual(onDisk('edit.ipynb').metadata, METADATA);
    await edit({ action: 'delete', cell: 2 });
    assert.deepEqual(cellsOnDisk('edit.ipynb'), cells.toSpliced(1, 1));
    await window.command('vscode-mcp.undoCall');
    await until('the undo', () => fs.readFileSync(fileOf('edit.ipynb'), 'utf8').includes('id2'));
    assert.deepEqual(cellsOnDisk('edit.ipynb'), cells);
  });

  it("changes only that cell on disk, and leaves the person's changes unsaved and savable", async () => {
    const input = { file: 'exact.ipynb', action: 'replace', cell: 1 };
    const bytes = () => fs.readFileSync(fileOf(input.file), 'utf8');
    await agent.text('notebook_edit', { ...input, source: 'a = 10' });
    assert.equal(bytes(), EXACT.replace('a = 1', 'a = 10'));
    assert.match(await agent.text('notebook_read', { file: input.file }), /2 cells\n.*\na = 10\n/);

    await window.run(async (vscode, file) => {
      const notebook = await vscode.workspace.openNotebookDocument(vscode.Uri.file(file));
      const edit = new vscode.WorkspaceEdit();
      const cell = new vscode.NotebookCellData(vscode.NotebookCellKind.Code, 'mine', 'python');
      edit.set(notebook.uri, [vscode.NotebookEdit.insertCells(0, [cell])]);
      await vscode.workspace.applyEdit(edit);
    }, fileOf(input.file));
    const edit = (more) => agent.text('notebook_edit', { ...input, ...more });
    assert.match(await edit({ cell: 2, source: 'a = 100' }), /still only in the editor/);
    assert.match(await edit({ cell: 1, source: 'ours' }), /in the editor only/);
    assert.equal(bytes(), EXACT.replace('a = 1', 'a = 100'));
    await edit({ action: 'insert', cell: 4, source: 'c' });
    const { id } = onDisk(input.file).cells[2];

    const save = async (vscode, file) =>
      (await vscode.workspace.openNotebookDocument(vscode.Uri.file(file))).save();
    assert.equal(await window.run(save, fileOf(input.file)), true);
    const saved = cellsOnDisk(input.file);
    assert.deepEqual(
      saved.map((cell) => cell[3]),
      ['ours', 'a = 100', 'b = 2', 'c'],
    );
    assert.equal(saved[3][0], id);
    await window.command('workbench.action.closeAllEditors');
  });

  it('edits a notebook outside the workspace twice', async () => {
    const outside = path.join(scratch({ 'far.ipynb': notebookOf('a') }), 'far.ipynb');
    for (const source of ['b', 'c']) {
      const input = { file: outside, action: 'insert', cell: 1, source };
      assert.match(await agent.text('notebook_edit', input), /cells\.$/);
    }
    assert.match(await agent.text('notebook_read', { file: outside }), /3 cells\n.*\nc\n.*\nb\n/);
  });

  it('reads what another program has just written', async () => {
    fs.writeFileSync(fileOf('edit.ipynb'), notebookOf('# New', 'z = 26'));
    assert.equal(
      await agent.text('notebook_read', { file: 'edit.ipynb' }),
      'edit.ipynb: 2 cells\n--- cell 1 (markdown)\n# New\n--- cell 2 (code, python)\nz = 26',
    );
  });

  it('says what is wrong with a call', async () => {
    for (const [tool, input, message] of [
      ['read', { file: 'none.ipynb' }, /no file none\.ipynb/],
      ['read', { file: 'broken.ipynb' }, /not a valid notebook/],
      ['read', { file: 'notes.txt' }, /cannot open notes\.txt as a notebook/],
      ['read', { file, cell: 4 }, /no cell 4: sales\.ipynb has 3 cells/],
      ['edit', { file, action: 'insert', cell: 5, source: '' }, /no cell 5/],
      ['edit', { file, action: 'replace', cell: 1 }, /needs source/],
      ['run', { file: 'edit.ipynb', cell: 1 }, /no code to run in cell 1/],
    ]) {
      assert.match(await agent.error(`notebook_${tool}`, input), message as RegExp);
    }
  });

  it('says that no kernel is chosen, with no picker and no key lost', async () => {
    const person = new Person(window);
    await person.sitInFile('notes.txt');
    const run = () => agent.error('notebook_run', { file: 'cold.ipynb' });
    assert.match(await person.typeThrough(run, BESIDE), /has no kernel/);
    assert.ok(!(await window.page.locator('.quick-input-widget').isVisible()));
    assert.ok(!fs.existsSync(fileOf('cold')));
  });

  const mended = prerequisite(async () => {
    await show(file);
    // The person's own picker still works.
    await window.run((vscode) => void vscode.commands.executeCommand('notebook.execute'));
    await window.page.locator('.quick-input-list .monaco-list-row').first().waitFor();
    await window.page.keyboard.press('Escape');
    await window.command('notebook.selectKernel', { id: 'python', extension: 'test.ipykernel' });
    await window.command('notebook.execute');

    const call = async (tool, input) => {
      const args = ['call', tool, JSON.stringify({ file, ...input })];
      const { stdout, stderr } = await editor.doors.cli(args, { cwd: window.folder });
      return stdout + stderr;
    };
    await until('the failure', async () =>
      /NameError: name 'row' is not/.test(await call('notebook_read', {})),
    );
    await call('notebook_edit', { action: 'replace', cell: 2, source: 'print(sum(rows))' });
    assert.match(await call('notebook_read', { cell: 2 }), /\[may be stale: the cell has changed/);
    assert.equal(await call('notebook_run', { cell: 2 }), '--- cell 2: ok\n6\n');
    assert.doesNotMatch(await call('notebook_read', { cell: 2 }), /stale/);
    assert.equal(fs.readFileSync(fileOf('loads'), 'utf8'), 'x');
    await window.screenshot('notebook');
  });
  it('mends a cell through vscode-mcp call, without running the one before it again', mended);

  it('stops at a failure, and gives pictures and both ends of long output', async () => {
    await mended();
    await replace(2, '1 / 0');
    assert.match(
      await agent.text('notebook_run', { file }),
      /^--- cell 1: ok\n--- cell 2: failed\n[^]*ZeroDivisionError: division by zero\n--- cell 3: no result[^\n]*$/,
    );
    await replace(
      2,
      `display({"image/png": "${PNG}"}, raw=True)\nprint("\\n".join(map(str, range(50000))))`,
    );
    const { content } = await agent.call('notebook_run', { file, cell: 2 });
    assert.deepEqual(content[1], { type: 'image', mimeType: 'image/png', data: PNG });
    assert.match(content[2].text, /^0\n1\n[^]*\[output truncated[^]*\n49999$/);
  });

  it('leaves a slow cell running at a timeout, and interrupts one that is cancelled', async () => {
    await mended();
    await replace(
      2,
      'import os, time\nprint("begun", flush=True)\nwhile not os.path.exists("go"): time.sleep(0.05)\nos.remove("go")',
    );
    const read = () => agent.text('notebook_read', { file, cell: 2 });
    assert.match(
      await agent.text('notebook_run', { file, cell: 2, timeout_ms: 0 }),
      /\[STILL RUNNING/,
    );
    await until('its output', async () => /running[^]*\nbegun$/.test(await read()));
    assert.match(await agent.error('notebook_run', { file, cell: 2 }), /already running/);
    const isLoggedAsRunning = async () =>
      /notebook_run .*\(running/.test(
        (await editor.doors.cli(['log'], { cwd: window.folder })).stdout,
      );
    assert.ok(await isLoggedAsRunning());
    fs.writeFileSync(fileOf('go'), '');
    await until('its end', async () => !/running/.test(await read()));
    await until('its end in the record', async () => !(await isLoggedAsRunning()));

    await replace(2, 'print("anew", flush=True); time.sleep(600)');
    const abort = new AbortController();
    const cancelled = agent.call('notebook_run', { file, cell: 2 }, { signal: abort.signal });
    await until('its output', async () => /\nanew$/.test(await read()));
    abort.abort();
    await assert.rejects(cancelled);
    await until('the interrupt', async () => /KeyboardInterrupt/.test(await read()));
  });

  it("does not overwrite the person's unsaved cell unseen, nor run other code than was allowed", async () => {
    await mended();
    await replace(2, 'b = 2');
    await window.page.locator('.notebookOverlay .view-line', { hasText: /b.=.2/ }).click();
    const type = async (text) => {
      await window.page.keyboard.press('End');
      await window.page.keyboard.type(text);
      await window.command('noop');
    };
    await type('2');
    const input = { file, action: 'replace', cell: 2, source: 'b = 3' };
    assert.match(await agent.error('notebook_edit', input), /unsaved text of the person's/);
    assert.match(await agent.text('notebook_read', { file, cell: 2 }), /b = 22/);

    await window.configure({ 'vscode-mcp.approvalMode': 'ask' });
    const run = agent.error('notebook_run', { file, cell: 2 });
    await window.notification('b = 22').waitFor();
    await window.screenshot('notebook-request');
    await type('2');
    await window.answer('b = 22', 'Allow');
    assert.match(await run, /has changed since you asked/);
    await window.configure({ 'vscode-mcp.approvalMode': 'auto' });
  });

  it('runs the notebook that was named while the person types in front of it', async () => {
    await mended();
    await window.command('workbench.action.closeEditorsInOtherGroups');
    const person = new Person(window);
    await person.sitInFile('notes.txt');
    const result = await person.typeThrough(async () => {
      await replace(3, 'print(len(rows))');
      return agent.text('notebook_run', { file, cell: 3 });
    }, BESIDE);
    assert.equal(result, '--- cell 3: ok\n3');
  });
});
