import assert from 'node:assert/strict';
import { notebookOf } from '../../fixtures/notebook';
import { HookedAgent } from '../../rig/hooked-agent';
import { until } from '../../rig/support';
import { shell, tasksFile } from '../run/project';
import { BROKEN, places } from './checking';

export const FILES = {
  ...tasksFile([shell('late', 'node late.cjs')]),
  'late.ipynb': notebookOf('# Late', 'late()'),
  // It breaks the callers once `build/write` is there, and ends once `build/end` is.
  'late.cjs': `const fs = require('node:fs');
const after = (name, go) => fs.existsSync('build/' + name) ? go() : setTimeout(after, 20, name, go);
after('write', () => {
  const text = fs.readFileSync('src/price.ts', 'utf8');
  fs.writeFileSync('src/price.ts', text.replace('count: number', '$&, tax: number'));
  after('end', () => {});
});
`,
};

const CALLS = {
  terminal_run: { command: 'node late.cjs', wait: false },
  terminal_send_text: { text: 'node late.cjs' },
  run_task: { name: 'late', timeout_ms: 0 },
  debug_start: { config: { type: 'node', name: 'late', program: 'late.cjs' }, timeout_ms: 4000 },
  run_command: { command: 'test.late', timeout_ms: 1 },
  notebook_run: { file: 'late.ipynb', timeout_ms: 1000 },
};

/** Runs in the editor. Its command and its only kernel each run the late program. */
function offerLateWork(vscode, cwd, { require }) {
  const { execFile } = require('node:child_process');
  const late = () => new Promise((resolve) => execFile('node', ['late.cjs'], { cwd }, resolve));
  vscode.commands.registerCommand('test.late', late);
  const kernel = vscode.notebooks.createNotebookController('late', 'jupyter-notebook', 'Late');
  kernel.executeHandler = async ([cell]) => {
    const execution = kernel.createNotebookCellExecution(cell);
    execution.start();
    execution.end(!(await late()));
  };
}

export default function (project) {
  const cli = (...args) => project.editor.doors.cli(args, { cwd: project.folder });
  const outcomeOf = async (tool) =>
    (await cli('log', '--json')).stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .findLast((entry) => entry.tool === tool).outcome;
  const isBroken = () => project.read('src/price.ts').includes('tax');
  async function letWrite() {
    project.write({ 'build/write': '' });
    await until('the write', isBroken);
  }
  async function letEnd(tool) {
    assert.equal(await outcomeOf(tool), 'running');
    project.write({ 'build/end': '' });
    await until('its end', async () => (await outcomeOf(tool)) === 'ok');
  }
  before(async () => {
    await project.text('terminal_run', { command: 'true' });
    await project.window.run(offerLateWork, project.folder);
  });

  for (const [tool, input] of Object.entries(CALLS))
    it(`is checked and undone with its turn: ${tool}`, async () => {
      const agent = new HookedAgent(project.editor, project.folder);
      await agent.prompt('Add tax');
      assert.equal(
        await agent.tool(() => project.text(tool, input), `mcp__vscode-mcp__${tool}`),
        '',
      );
      await letWrite();
      await letEnd(tool);
      assert.deepEqual(places(await agent.tool('true')), BROKEN);
      await agent.stop();
      assert.equal((await cli('undo')).code, 0);
      assert.equal(isBroken(), false);
    });

  it('is told to an agent with no hooks, by any call, and marked while the work still runs', async () => {
    const agent = await project.window.connect();
    await agent.call('terminal_run', CALLS.terminal_run);
    await letWrite();
    const { text: told } = await agent.call('terminal_wait', { timeout_ms: 1 });
    assert.deepEqual(places(told).slice(-4, -1), BROKEN);
    assert.match(told, /\[incomplete: someone else may have changed src\/price\.ts/);
    await letEnd('terminal_run');
    assert.doesNotMatch((await agent.call('terminal_wait')).text, /VS Code found/);
  });
}
