import assert from 'node:assert/strict';
import { runProject } from '../editor/run/project';
import { Editor } from '../rig/editor';
import { connectBareServer } from './baseline';
import { compare } from './measure';

/** The editor's own commands, until they have ended. */
function rawTools(vscode) {
  return {
    async tests({ file }) {
      const result = await vscode.commands.executeCommand('testing.run.uri', vscode.Uri.file(file));
      return String(result.items.length);
    },
    task: ({ name }) =>
      new Promise((resolve) => {
        const listener = vscode.tasks.onDidEndTaskProcess(({ exitCode }) => {
          listener.dispose();
          resolve(`[exit code: ${exitCode}]`);
        });
        vscode.commands.executeCommand('workbench.action.tasks.runTask', name);
      }),
  };
}

export default async function () {
  const editor = await Editor.start({ extensions: ['debug'], fixtures: ['mocha'] });
  try {
    const folder = runProject();
    const window = await editor.open(folder);
    const agent = await window.connect();
    const raw = await connectBareServer(window, rawTools);
    const file = `${folder}/test/other.spec.js`;
    const gives = async (call, pattern) => assert.match(await call, pattern);
    const sizes = { window, target: 1.15, rounds: 12, warmup: 2 };
    await agent.text('run_tests', { file });
    await compare({
      name: "A file's tests, against the editor's own command",
      ours: () => gives(agent.text('run_tests', { file }), /^1 passed/),
      baseline: () => gives(raw.text('tests', { file }), /^3$/),
      ...sizes,
    });
    await compare({
      name: "A task, against the editor's own command",
      ours: () => gives(agent.text('run_task', { name: 'greet' }), /exit code: 0/),
      baseline: () => gives(raw.text('task', { name: 'greet' }), /exit code: 0/),
      ...sizes,
    });
    await raw.close();
  } finally {
    await editor.stop();
  }
}
