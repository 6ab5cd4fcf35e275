import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { WebSocket } from 'ws';
import { Agent } from '../../rig/agent';
import { until } from '../../rig/support';

const TOKEN_HEADER = 'x-claude-code-ide-authorization';

export function claudeLocks({ editor }) {
  const folder = path.join(editor.home, '.claude/ide');
  return (fs.existsSync(folder) ? fs.readdirSync(folder) : [])
    .filter((name) => name.endsWith('.lock'))
    .map((name) => path.join(folder, name));
}

export function claudeTests(desk) {
  let url, lock, agent;

  async function dial(headers) {
    const socket = new WebSocket(url, 'mcp', { headers });
    await once(socket, 'open');
    return socket;
  }

  before(async () => {
    const file = await until('the lock file', () => claudeLocks(desk)[0]);
    assert.equal(fs.statSync(file).mode & 0o777, 0o600);
    lock = JSON.parse(fs.readFileSync(file, 'utf8'));
    url = `ws://127.0.0.1:${parseInt(path.basename(file))}`;
    const socket = await dial({ [TOKEN_HEADER]: lock.authToken });
    const transport = {
      start: async () => undefined,
      send: async (message) => socket.send(JSON.stringify(message)),
      close: async () => socket.close(),
      onmessage: undefined,
    };
    socket.on('message', (frame) => transport.onmessage(JSON.parse(String(frame))));
    agent = await Agent.over(transport, 'claude-code');
  });

  it('needs its token, refuses any Origin, and answers a frame that is no message', async () => {
    assert.deepEqual(lock.workspaceFolders, [desk.folder]);
    await assert.rejects(dial({}), /401/);
    await assert.rejects(dial({ [TOKEN_HEADER]: desk.window.record.token }), /401/);
    await assert.rejects(
      dial({ [TOKEN_HEADER]: lock.authToken, Origin: 'http://127.0.0.1' }),
      /403/,
    );
    const socket = await dial({ [TOKEN_HEADER]: lock.authToken });
    socket.send('{');
    assert.match(String(await once(socket, 'message')), /one JSON-RPC 2.0 message/);
    socket.close();
    assert.match(await agent.error('execute', { command: 'true' }), /Unknown tool/);
  });

  it('sends the selection, and nothing of a private file', async () => {
    const last = () => agent.received('selection_changed').at(-1)?.params;
    await desk.select('lines.txt', [1, 0, 1, 3]);
    await until('the selection', () => last()?.text === 'two');
    assert.equal(last().filePath, desk.path('lines.txt'));
    await desk.select('.env', [0, 0, 0, 14]);
    await until('no selection', () => last().text === '' && !last().filePath);
    assert.doesNotMatch(JSON.stringify(agent.notifications), /hunter2/);
  });

  it('says which problems it cannot know', async () => {
    const uri = `file://${desk.path('data.json')}`;
    const { content } = await agent.call('getDiagnostics', { uri });
    assert.deepEqual(JSON.parse(content[0].text), [{ uri, diagnostics: [] }]);
    assert.match(content[1].text, /^\[not analysed/);
  });

  it('takes a closed tab for a rejection, and closes the diffs of a client that leaves', async () => {
    const open = (tab_name) =>
      agent.text('openDiff', {
        old_file_path: desk.path('lines.txt'),
        new_file_contents: 'new',
        tab_name,
      });
    const first = open('first');
    await desk.tab('proposal from claude-code').locator('.tab-actions a').click();
    assert.equal(await first, 'DIFF_REJECTED\nfirst');
    void open('second').catch(() => undefined);
    await desk.tab('proposal from claude-code').waitFor();
    await agent.close();
    await desk.noDiffs();
  });
}
