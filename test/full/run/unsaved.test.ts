import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { useDesk } from '../../editor/run/desk';
import { shell, TASKS, tasksFile } from '../../editor/run/project';
import { until, writeFiles } from '../../rig/support';

describe("the person's unsaved files and settings", () => {
  const bench = useDesk();
  const text = (tool, args) => bench.agent.text(tool, args);
  const onDisk = () => fs.readFileSync(`${bench.folder}/notes.txt`, 'utf8');
  const settingsFile = () => path.join(bench.editor.userData, 'User/settings.json');
  const stampOf = (file) => `${fs.statSync(file).mtimeMs} ${fs.readFileSync(file, 'utf8')}`;
  const typeIn = (file, typed) =>
    bench.window.run(
      async (vscode, { file, typed }) => {
        const editor = await vscode.window.showTextDocument(vscode.Uri.file(file));
        await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), typed));
      },
      { file: path.resolve(bench.folder, file), typed },
    );
  const lock = (window, writable) =>
    window.run(
      (_, writable) => void Object.defineProperty(JSON, 'stringify', { writable }),
      writable,
    );

  beforeEach(async () => {
    const tasks = [...TASKS, shell('tidy', 'touch tidied')];
    writeFiles(bench.folder, { 'notes.txt': 'saved\n', ...tasksFile(tasks) });
    await typeIn('notes.txt', 'half a thought ');
  });
  afterEach(() => bench.window.command('workbench.action.revertAndCloseActiveEditor'));

  // First, since a window remembers that it has reached the settings in memory.
  it('are named in a request, even in auto mode, where the editor cannot be kept from saving', async () => {
    await lock(bench.window, false);
    try {
      const refused = bench.agent.error('run_task', { name: 'greet' });
      await bench.window.notification('run_task').waitFor();
      await bench.window.screenshot('run-must-save');
      const texts = (vscode) => vscode.workspace.textDocuments.map((each) => each.getText());
      await until('the reason', async () => {
        const shown = await bench.window.notification('run_task').innerText();
        return /first save.*notes\.txt/.test(shown + (await bench.window.run(texts)));
      });
      await bench.window.answer('run_task', 'Deny');
      await refused;
      assert.equal(onDisk(), 'saved\n');
      const allowed = text('run_task', { name: 'greet' });
      await bench.window.answer('run_task', 'Allow');
      assert.match(await allowed, /hello[^]*were saved first: notes\.txt/);
    } finally {
      await lock(bench.window, true);
    }
  });

  it('stay as they are through every kind of start, while settings.json is broken', async () => {
    const settings = fs.readFileSync(settingsFile(), 'utf8');
    fs.writeFileSync(settingsFile(), settings.replace(',', ' '));
    writeFiles(bench.folder, { '.vscode/settings.json': '{ "task.saveBeforeRun": "prompt" }' });
    const stamps = () => [settingsFile(), `${bench.folder}/.vscode/settings.json`].map(stampOf);
    const before = stamps();
    const tasks = { preLaunchTask: 'greet', postDebugTask: 'tidy' };
    const config = { type: 'node', program: 'sum.js', ...tasks };
    for (const [tool, input] of [
      ['run_task', { name: 'greet' }],
      ['run_task', { name: 'lint' }],
      ['run_tests', {}],
      ['debug_trace', { test: 'sum > of three' }],
      ['debug_start', { config }],
    ]) {
      assert.match(await text(tool, input), /without the unsaved changes in notes\.txt\]$/);
    }
    await until('the task after the session', () => fs.existsSync(`${bench.folder}/tidied`));
    assert.equal(onDisk(), 'saved\n');
    assert.deepEqual(stamps(), before);
    fs.writeFileSync(settingsFile(), settings);
    fs.rmSync(`${bench.folder}/.vscode/settings.json`);
    await until('the usual setting', () =>
      bench.window.run(
        (vscode) => vscode.workspace.getConfiguration().get('task.saveBeforeRun') === 'always',
      ),
    );
  });

  it("stay as they are when a test extension's own task follows its session", async () => {
    fs.rmSync(`${bench.folder}/tidied`, { force: true });
    await bench.window.run((vscode) => {
      globalThis.addsTask = vscode.debug.registerDebugConfigurationProvider('node', {
        resolveDebugConfiguration: (_, given) => ({ ...given, postDebugTask: 'tidy' }),
      });
    });
    await text('debug_trace', { test: 'sum > of three' });
    await bench.window.run(() => void globalThis.addsTask.dispose());
    await until('the task after the session', () => fs.existsSync(`${bench.folder}/tidied`));
    assert.equal(onDisk(), 'saved\n');
  });

  it("are still saved for the person's own task", async () => {
    await text('run_task', { name: 'greet' });
    assert.equal(onDisk(), 'saved\n');
    await bench.window.run(async (vscode) => {
      const tasks = await vscode.tasks.fetchTasks();
      await vscode.tasks.executeTask(tasks.find(({ name }) => name === 'greet'));
    });
    await until('the save', () => onDisk() === 'half a thought saved\n');
  });
});
