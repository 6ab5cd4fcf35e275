import assert from 'node:assert/strict';
import { CallDirectories } from '../../../core/src/state/call-directories';
import { StateFolder } from '../../../core/src/state/state-folder';
import { Editor } from '../../rig/editor';
import { repository } from './repository';

describe('the terminals of an agent that changes worktree', () => {
  let editor;
  before(async () => {
    editor = await Editor.start({ extensions: ['terminal'] });
  });
  after(() => editor?.stop());

  it('run in the checkout that it is in, and keep its cd in each', async () => {
    const { main, beside } = repository({ 'src/a.txt': '' });
    await editor.open(main);
    const agent = await editor.doors.bridge({ cwd: main });
    const notes = new CallDirectories(new StateFolder(editor.stateFolder));
    await notes.note({ id: 'moved', input: {} }, beside);
    const run = async (command, callId = undefined) =>
      (await agent.text('terminal_run', { command }, { _meta: { callId } })).split('\n');
    await run('cd src');
    assert.ok((await run('pwd', 'moved')).includes(beside));
    assert.ok((await run('pwd')).includes(`${main}/src`));
  });
});
