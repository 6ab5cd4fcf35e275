// npm start -- --demo: one real call, from an MCP client through the bridge to a headless editor.
import { Editor } from './rig/editor';
import { scratch } from './rig/support';

async function demo() {
  console.log('Starting an editor with the packaged extensions...');
  const editor = await Editor.start({ extensions: ['execute'] });
  try {
    const { folder } = await editor.open(scratch({}, 'demo'));
    const agent = await editor.doors.bridge({ cwd: folder });
    const input = { command: 'echo "Hello from $(pwd)"' };
    console.log(`execute ${JSON.stringify(input)}\n${await agent.text('execute', input)}`);
  } finally {
    await editor.stop();
  }
}

demo().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
