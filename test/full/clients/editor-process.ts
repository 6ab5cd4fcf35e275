// Runs inside the test's network namespace, and keeps a window open until its parent lets go.
import { Editor } from '../../rig/editor';
import { scratch } from '../../rig/support';

async function main() {
  const editor = await Editor.start({ extensions: JSON.parse(process.argv[2]) });
  process.on('disconnect', () => editor.stop().finally(() => process.exit()));
  const window = await editor.open(scratch());
  const tools = await (await window.connect()).toolNames();
  process.send({
    state: editor.stateFolder,
    folder: window.folder,
    id: window.record.sessionId,
    tools,
  });
}

void main();
