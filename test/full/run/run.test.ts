import assert from 'node:assert/strict';
import fs from 'node:fs';
import { useDesk } from '../../editor/run/desk';
import { shell, SUM, TASKS, tasksFile } from '../../editor/run/project';
import { isAlive, scratch, until, writeFiles } from '../../rig/support';

describe('run provider: slow and rare cases', () => {
  const bench = useDesk();
  const text = (tool, args = {}, options = {}) => bench.agent.text(tool, args, options);
  const error = (tool, args = {}) => bench.agent.error(tool, args);
  const pidsIn = (name) =>
    fs.existsSync(`${bench.folder}/${name}`)
      ? fs.readFileSync(`${bench.folder}/${name}`, 'utf8').split('\n').filter(Boolean).map(Number)
      : [];

  async function cancelOnce(tool, args, pidFile) {
    const before = pidsIn(pidFile).length;
    const cancel = new AbortController();
    const call = text(tool, args, { signal: cancel.signal });
    const pid = await until('its start', () => pidsIn(pidFile)[before]);
    cancel.abort();
    await assert.rejects(call);
    await until('its end', () => !isAlive(pid));
  }

  it('runs a slow task once however often it is asked for, and ends a cancelled one', async () => {
    assert.match(await text('run_task', { name: 'slow', timeout_ms: 0 }), /\[STILL RUNNING/);
    const [pid] = await until('its start', () => pidsIn('slow.pids').length && pidsIn('slow.pids'));
    writeFiles(bench.folder, { proceed: '' });
    await until('its end', () => !isAlive(pid));
    assert.match(await text('run_task', { name: 'slow' }), /the run that began[^]*code: 0\]$/);
    assert.deepEqual(pidsIn('slow.pids'), [pid]);
    await cancelOnce('run_task', { name: 'slow' }, 'slow.pids');
  });

  it("runs extensions' tasks, and says where it has no output", async () => {
    assert.match(await text('run_task', { name: 'npm: hello' }), /^from npm\n\[exit code: 0\]$/m);
    await bench.window.run((vscode) => {
      const execution = new vscode.CustomExecution(async () => {
        const [write, close] = [new vscode.EventEmitter(), new vscode.EventEmitter()];
        const open = () => void setTimeout(() => close.fire(3), 100);
        return { onDidWrite: write.event, onDidClose: close.event, open, close() {} };
      });
      const [folder] = vscode.workspace.workspaceFolders;
      const task = new vscode.Task({ type: 'jake', task: 'own' }, folder, 'own', 'code', execution);
      vscode.tasks.registerTaskProvider('jake', { provideTasks: () => [task], resolveTask() {} });
    });
    assert.match(
      await text('run_task', { name: 'code: own' }),
      /^\[incomplete.*\n\[exit code: 3\]$/,
    );
  });

  it('refuses a circle, a question and a broken file, and runs a shared dependency once', async () => {
    writeFiles(
      bench.folder,
      tasksFile([
        shell('a', 'true', { dependsOn: 'b' }),
        shell('b', 'true', { dependsOn: 'a' }),
        shell('asks', 'echo ${input:what}'),
        shell('base', 'echo $$ >> base.pids'),
        shell('here', 'pwd', { dependsOn: 'base' }),
        shell('there', 'pwd', { dependsOn: 'base', options: { cwd: '${workspaceFolder}/test' } }),
        { label: 'all', dependsOn: ['here', 'there'] },
      ]),
    );
    assert.match(await error('run_task', { name: 'a' }), /"a" → "b" → "a"/);
    assert.match(await error('run_task', { name: 'asks' }), /would ask the user/);
    assert.match(await text('run_task', { name: 'all' }), /my project\n[^]*my project\/test\n/);
    assert.equal(pidsIn('base.pids').length, 1);
    writeFiles(bench.folder, { '.vscode/tasks.json': '{ "tasks": [ {' });
    assert.match(await error('run_task', { name: 'all' }), /syntax error on line 1/);
    writeFiles(bench.folder, tasksFile(TASKS));
  });

  it('applies the command rules to a dependency', async () => {
    await bench.window.configure({ 'vscode-mcp.commandRules': { echo: 'deny' } });
    assert.match(await error('run_task', { name: 'deploy' }), /echo/);
    await bench.window.configure({ 'vscode-mcp.commandRules': null });
  });

  it('cancels tests that hang, and keeps the results so far', async () => {
    const file = 'test/hang.spec.js';
    const hang = "require('fs').appendFileSync('../hang.pids', process.pid + '\\n'); for (;;);";
    writeFiles(bench.folder, { [file]: `it('hangs', () => { ${hang} });\n` });
    await cancelOnce('run_tests', { file }, 'hang.pids');
    assert.match(
      await error('run_tests', { file, timeout_ms: 3000 }),
      /^No test had come to a result\.\n\[incomplete: the run was cancelled after 3s/,
    );
    fs.rmSync(`${bench.folder}/${file}`);
  });

  it('gives two agents at once their own results', async () => {
    const other = await bench.window.connect({ name: 'second-agent' });
    const [mine, theirs] = await Promise.all([
      text('run_tests', { file: 'test/sum.spec.js', name: 'three' }),
      other.text('run_tests', { file: 'test/other.spec.js' }),
    ]);
    assert.match(mine, /^0 passed, 1 failed/);
    assert.equal(theirs, '1 passed, 0 failed, 0 skipped');
    await text('run_tests', { file: 'test/sum.spec.js' });
    await bench.window.command('workbench.panel.testResults.view.focus');
    const shown = bench.window.page.getByText('of three').first().waitFor();
    await shown.finally(() => bench.window.screenshot('run-tests'));
  });

  it('steps through a failing test, and sees it pass once it is mended', async () => {
    assert.match(await error('debug_start', { test: 'nothing' }), /several files[^]*other\.spec/);
    await text('debug_breakpoints', { action: 'add', file: 'sum.js', line: 6 });
    assert.match(
      await text('debug_start', { test: 'of three' }),
      /^Stopped .*sum\.js:6[^]*total = 5/,
    );
    assert.match(await text('debug_control', { action: 'continue' }), /^Tests: 0 passed, 1 failed/);
    writeFiles(bench.folder, { 'sum.js': SUM.replace('i = 1', 'i = 0') });
    assert.equal(await text('run_tests', { file: 'test' }), '3 passed, 0 failed, 1 skipped');
  });

  it('waits for a test extension that starts late in a new window', async () => {
    const window = await bench.editor.open(scratch());
    await window.run((vscode) => {
      setTimeout(() => {
        const controller = vscode.tests.createTestController('late', 'Late');
        const item = controller.createTestItem('one', 'one');
        controller.items.add(item);
        controller.createRunProfile('Run', vscode.TestRunProfileKind.Run, (request) => {
          const run = controller.createTestRun(request);
          run.passed(item);
          run.end();
        });
      }, 6000);
    });
    assert.equal(await (await window.connect()).text('run_tests'), '1 passed, 0 failed, 0 skipped');
    await window.close();
  });

  it('tells no tests from no test extension', async () => {
    assert.match(await error('run_tests', { name: 'nope' }), /^No tests found[^]*sum > of three/);
    assert.match(await error('run_tests', { file: 'sum.js' }), /^No tests found[^]*sum\.spec\.js/);
    const empty = await (await bench.editor.open(scratch())).connect();
    assert.match(await empty.error('run_tests'), /^No test extension is active/);
  });
});
