import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { useDesk } from '../../editor/run/desk';
import { LINT, shell, tasksFile } from '../../editor/run/project';
import { debugProject } from '../../fixtures/debug-project';
import { scratch, writeFiles } from '../../rig/support';

/** It builds when `change` appears, finishes when `finish` does, and prints what that holds. */
const WATCHER =
  'echo built; while :; do until [ -e change ]; do sleep 0.05; done; rm change; echo building; ' +
  'until [ -e finish ]; do sleep 0.05; done; cat finish; rm finish; echo built; done';

describe('what a start tells', () => {
  const bench = useDesk();
  const run = (name, more = {}) => bench.agent.text('run_task', { name, ...more });
  const define = (...tasks) => writeFiles(bench.folder, tasksFile(tasks));

  it('waits for the build that a watcher has begun, and gives only its problems', async () => {
    const background = { beginsPattern: '^building', endsPattern: '^built' };
    const problemMatcher = { ...LINT, background };
    define(shell('watch', WATCHER, { isBackground: true, problemMatcher }));
    assert.match(await run('watch'), /\[ready, and running in the background\]$/);

    writeFiles(bench.folder, { change: '' });
    assert.match(await run('watch', { timeout_ms: 2000 }), /\[building again\]\n\[STILL RUNNING/);
    const waiting = run('watch');
    writeFiles(bench.folder, { finish: 'sum.js:3:8 error is wrong\n' });
    assert.match(await waiting, /\[ready.*\nProblems:\n {2}sum\.js:3:8 error: is wrong$/);
    await bench.window.command('workbench.actions.view.problems');
    await bench.window.page.locator('.markers-panel').getByText('is wrong').waitFor();
    await bench.window.screenshot('run-problems');

    writeFiles(bench.folder, { finish: '', change: '' });
    assert.match(await run('watch'), /\[ready, and running in the background\]$/);
    await run('watch', { stop: true });
  });

  it('runs a task whose keys have changed their order, and names one that was dropped', async () => {
    const dropped = [
      { label: 'empty', type: 'shell' },
      { label: 'odd', type: 'nobody' },
    ];
    define({ label: 'one', type: 'shell', command: 'echo 1' }, ...dropped);
    assert.equal(await run('one'), '1\n[exit code: 0]');
    define({ command: 'echo 1', type: 'shell', label: 'one' }, ...dropped);
    assert.equal(await run('one'), '1\n[exit code: 0]');
    assert.match(await run(undefined), /"odd" is in tasks\.json, but the editor dropped it/);
    assert.match(await bench.agent.error('run_task', { name: 'empty' }), /dropped it\. It has no/);
  });

  for (const megabytes of [2, 10, 40]) {
    it(`counts the bytes that it cut from ${megabytes} MB`, async function () {
      this.timeout(300_000);
      const bytes = megabytes * 1_000_000;
      define(shell('flood', `yes ${'x'.repeat(99)} | head -c ${bytes}; printf end`));
      const result = await bench.agent.text('run_task', { name: 'flood' }, { timeout: 300_000 });
      const [, head, cut, tail] =
        /^([^]*)\n\[output truncated: (\d+) bytes cut from the middle\]\n([^]*end)\n\[exit code: 0\]$/.exec(
          result,
        ) ?? assert.fail(result.slice(-500));
      assert.equal(head.length + Number(cut) + tail.length, bytes + 'end'.length);
    });
  }

  describe('of a slow debugger', () => {
    const config = { type: 'node', program: 'sum.js', isSlow: true };
    const release = () => bench.window.run((_vscode, _, { state }) => state.release());
    before(() =>
      bench.window.run((vscode, _, { state }) => {
        vscode.debug.registerDebugConfigurationProvider('node', {
          resolveDebugConfiguration: (_folder, given) =>
            given.isSlow ? new Promise((resolve) => (state.release = () => resolve(given))) : given,
        });
      }),
    );

    it('waits for as long as it was told to', async () => {
      const started = bench.agent.text('debug_start', { config, timeout_ms: 55_000 });
      await sleep(17_000);
      await release();
      assert.match(await started, /exit code: 0/);
    });

    it('leaves nothing running once it has given up', async () => {
      writeFiles(bench.folder, { 'late.js': "require('fs').writeFileSync('late', '');" });
      const late = { config: { ...config, program: 'late.js' }, timeout_ms: 16_000 };
      assert.match(
        await bench.agent.error('debug_start', late),
        /after 16s, so its start was called off/,
      );
      await release();
      assert.match(await bench.agent.text('debug_start', { file: 'sum.js' }), /exit code: 0/);
      assert.equal(fs.existsSync(`${bench.folder}/late`), false);
    });
  });

  it('stops at a TypeScript breakpoint in a folder that was opened through a link', async () => {
    const link = path.join(scratch(), 'link');
    fs.symlinkSync(debugProject(), link);
    const window = await bench.editor.open(link);
    const agent = await window.connect();
    const trace = await agent.text('debug_trace', { file: 'area.ts', at: ['area.ts:8'] });
    assert.match(trace, /^Hit 1 at area\.ts:8 [^]* result = 42/);
    await agent.text('debug_breakpoints', { action: 'add', file: 'area.ts', line: 8 });
    const outFiles = ['${workspaceFolder}/out/**/*.js'];
    const config = { type: 'node', program: '${workspaceFolder}/out/area.js', outFiles };
    for (const input of [{ file: 'area.ts' }, { file: 'out/area.js' }, { config }]) {
      assert.match(await agent.text('debug_start', input), /^Stopped \(breakpoint\) at area\.ts:8/);
      await agent.text('debug_stop');
    }
    await window.close();
  });
});
