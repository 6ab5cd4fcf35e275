import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { WebSocketServer } from 'ws';
import { LINK_VERSION } from '../../../core/src/mesh/link/handshake';
import { COMMANDS } from '../../../core/src/mesh/relay/frames';
import { Relay } from '../../../core/src/mesh/relay/relay';
import { StateFolder } from '../../../core/src/state/state-folder';
import { Editor } from '../../rig/editor';
import { Site } from '../../rig/site';
import { scratch, until } from '../../rig/support';
import { startIsolatedEditor } from '../clients/isolated-editor';

/** What the relay extension does, for a page whose UI side has called. */
function standOnUiSide(socket, state, traffic) {
  const send = (message) => (traffic.push(JSON.stringify(message)), socket.send(traffic.at(-1)));
  const answers = new Map();
  const execute = (command, ...args) =>
    new Promise((resolve, reject) => {
      const id = answers.size;
      answers.set(id, ({ value, error }) => (error ? reject(new Error(error)) : resolve(value)));
      send({ id, command, args });
    });
  const relay = new Relay(execute, () => {}, new StateFolder(state));
  socket.on('close', () => relay.dispose());
  socket.on('message', async (data) => {
    const { id, command, args, ...answer } = JSON.parse(data);
    if (!command) return answers.get(id)(answer);
    try {
      send({ id, value: await relay[command.split('.').at(-1)](...args) });
    } catch (error) {
      send({ id, error: error.message });
    }
  });
  for (const register of [COMMANDS.open, COMMANDS.toHub]) send({ register });
  execute(COMMANDS.ready).catch(() => {});
}

describe('a remote window, in a network namespace and a home of its own', function () {
  this.timeout(240_000);
  const traffic = [];
  const server = http.createServer();
  let laptop, far, bridge;
  const reached = () =>
    until(
      'the remote window',
      async () => (await bridge.call('execute', { command: 'pwd' })).text.startsWith(far.folder),
      90_000,
    );

  before(async () => {
    laptop = await Site.create();
    // A window that was once open has left the hub's port behind.
    (await laptop.window()).dispose();
    fs.rmSync(path.join(laptop.home, 'hubs'), { recursive: true });
    far = await startIsolatedEditor({ extensions: ['execute'], fixtures: ['far-commands'] });
    new WebSocketServer({ server }).on('connection', (socket) =>
      standOnUiSide(socket, laptop.home, traffic),
    );
    await once(server.listen(far.socket), 'listening');
    await far.reload();
    bridge = await laptop.bridge({ args: ['--session', far.id] });
  });
  after(async () => {
    await laptop?.dispose();
    await far?.stop();
    server.close();
  });

  it('is reached with no local window, over commands between two extension hosts', async () => {
    await reached();
    const text = 'é'.repeat(1_000_000);
    const input = { command: 'cat', stdin: text, max_output_bytes: 4_000_000 };
    assert.equal(await (await laptop.hubAgent()).text('execute', input), `${text}\n[exit code: 0]`);
  });

  it('is reached again after a reload, through a local window that has become the hub', async () => {
    const local = await laptop.window();
    await far.reload();
    await reached();
    assert.equal(local.runtime.mesh.status.role, 'hub');
    assert.match(await bridge.text('terminal_list_sessions'), new RegExp(far.id));
    local.dispose();
    await reached();
  });

  it('was sent no token', () => {
    for (const name of ['hub-token', 'link-token'])
      assert.ok(!traffic.some((text) => text.includes(laptop.token(name))));
  });
});

describe('the packaged relay, made to run where there is Node', function () {
  this.timeout(240_000);
  let editor;
  after(() => editor?.stop());

  it('stands down for a window of its own machine, and links another to the hub', async () => {
    editor = await Editor.start({
      extensions: ['relay'],
      settings: { 'remote.extensionKind': { 'vscode-mcp.relay': ['workspace'] } },
    });
    const window = await editor.open(scratch());
    await until('the relay', async () => (await window.log()).includes('It is not needed'));
    const opened = await window.run(
      (vscode, call) => vscode.commands.executeCommand(...call),
      [COMMANDS.open, { linkId: 'x', windowId: 'far-1', version: LINK_VERSION }],
    );
    assert.equal(opened.hubId, window.record.sessionId);
  });
});
