// Runs inside the test's network namespace, and keeps a window open until its parent lets go.
import { once } from 'node:events';
import net from 'node:net';
import { Editor } from '../../rig/editor';
import { scratch } from '../../rig/support';

async function main() {
  const { files, ...options } = JSON.parse(process.argv[2]);
  // A socket stays in its namespace, so on this one the parent can serve the clients in here.
  const socket = net.createServer((early) => early.destroy()).listen(0, '127.0.0.1');
  await once(socket, 'listening');
  const settings = { 'test.parentPort': (socket.address() as net.AddressInfo).port };
  const editor = await Editor.start({ ...options, settings });
  process.on('disconnect', () => editor.stop().finally(() => process.exit()));
  const window = await editor.open(scratch(files));
  const tools = await (await window.connect()).toolNames();
  const { folder, record } = window;
  const about = { state: editor.stateFolder, folder, id: record.sessionId, tools };
  process.on('message', (source) => {
    const action = new Function('__name', `return ${source}`)((value) => value);
    action(window).then(
      (value) => process.send({ value }),
      (error) => process.send({ error: error.stack }),
    );
  });
  process.send(about, socket, () => socket.close());
}

void main();
